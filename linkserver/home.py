"""Where a server keeps its state."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs

# A socket's path ends at 107 bytes on Linux and 103 on macOS, and PostgreSQL's file name needs some of them.
LONGEST_SOCKET_FOLDER = 80


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def from_environment(cls) -> Self:
        if chosen := os.environ.get("LINKSERVER_HOME"):
            return cls(Path(chosen).expanduser().resolve())
        # PostgreSQL refuses to run as root, and no other account can enter root's own folder.
        return cls(Path("/var/lib/linkserver") if os.geteuid() == 0 else platformdirs.user_data_path("linkserver"))

    @property
    def programs(self) -> Path:
        return self.path / "programs"

    @property
    def database(self) -> Path:
        return self.path / "database"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def backups(self) -> Path:
        return self.path / "backups"

    @property
    def cache(self) -> Path:
        return self.path / "cache"

    @property
    def pulses(self) -> Path:
        return self.path / "pulses"

    @property
    def reserve(self) -> Path:
        return self.path / "reserve"

    @property
    def secret_key(self) -> Path:
        return self.path / "secret_key"

    @property
    def sockets(self) -> Path:
        inside = self.path / "sockets"
        # Commas, quotes and the like mean something in PostgreSQL's options and in a broker's address.
        plain = all(character.isalnum() or character in "/._-" for character in str(inside))
        if plain and len(bytes(inside)) <= LONGEST_SOCKET_FOLDER:
            return inside
        return Path("/tmp") / f"linkserver-{hashlib.sha256(bytes(self.path)).hexdigest()[:16]}"

    @property
    def broker_socket(self) -> Path:
        return self.sockets / "valkey.sock"
