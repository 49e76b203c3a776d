"""What a zip file is written to, in order to be sent while it is written."""

import io


class Pipe(io.RawIOBase):
    """It cannot seek, so that ZipFile never goes back to what has been sent."""

    def __init__(self) -> None:
        self.held = bytearray()

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.held += data
        return len(data)

    def drain(self) -> bytes:
        data, self.held = bytes(self.held), bytearray()
        return data
