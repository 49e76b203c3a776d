"""Pictures, and zips of them as computers really make them."""

import io
import zipfile

from PIL import Image


def picture(kind="PNG", size=(600, 400), mode="RGB", colour="navy"):
    Image.new(mode, size, colour).save(file := io.BytesIO(), kind)
    return file.getvalue()


class Unmarked(zipfile.ZipInfo):
    """A name in bytes, without the flag that says UTF-8."""

    def __init__(self, name):
        super().__init__(name.decode("cp437"))

    def _encodeFilenameFlags(self):
        return self.filename.encode("cp437"), self.flag_bits


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(Unmarked(name) if isinstance(name, bytes) else name, content, zipfile.ZIP_DEFLATED)
    return file.getvalue()
