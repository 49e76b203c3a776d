"""Installs PostgreSQL and Valkey from conda-forge, once."""

import asyncio
import shutil
import time
from pathlib import Path

from linkage_core.errors import InputError
from linkserver.embedded.folder import readable_by_all

PACKAGES = ["postgresql=18", "valkey-server=9"]


def installed(prefix: Path) -> bool:
    """The programs have their own path written into them, so a moved home needs them anew."""
    return _receipt(prefix).exists() and _receipt(prefix).read_bytes() == bytes(prefix.resolve())


def install(prefix: Path) -> None:
    shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted attempt left
    try:
        with readable_by_all():
            asyncio.run(_download(prefix))
    finally:
        time.sleep(0.2)  # Python may abort if it exits while rattler's thread is still handing over the result
    _receipt(prefix).write_bytes(bytes(prefix.resolve()))


def _receipt(prefix: Path) -> Path:
    return prefix / "installed.txt"


async def _download(prefix: Path) -> None:
    import rattler
    from rattler.exceptions import GatewayError, InstallerError, SolverError

    try:
        records = await rattler.solve(["conda-forge"], PACKAGES, virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, prefix, show_progress=False)
    except (GatewayError, InstallerError, SolverError) as error:
        raise InputError(
            "Could not download PostgreSQL and Valkey, which only the first start does: check the network and "
            "start again, or set DATABASE_URL and REDIS_URL (%(cause)s).",
            cause=str(error).partition("\n")[0],
        ) from error
