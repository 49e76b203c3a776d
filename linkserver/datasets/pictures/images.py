"""An uploaded file as a picture that every browser shows. Pillow decodes it first, so nothing else is ever served."""

import io
from typing import NamedTuple

from PIL import Image, ImageOps

MAX_PIXELS = 150_000_000
LONGEST_SIDE, THUMBNAIL_SIDE = 4096, 160
KEPT_UP_TO_BYTES = 5 * 2**20

_FOR_BROWSERS = ("JPEG", "PNG", "GIF", "WEBP")


class Prepared(NamedTuple):
    content_type: str
    data: bytes
    thumbnail: bytes


def prepared(data: bytes) -> Prepared | None:
    """None if it is no picture. A scan that is large, or a TIFF, becomes a JPEG."""
    try:
        with Image.open(io.BytesIO(data), formats=[*_FOR_BROWSERS, "TIFF", "BMP"]) as image:
            if image.width * image.height > MAX_PIXELS:
                return None
            if image.format in _FOR_BROWSERS and max(image.size) <= LONGEST_SIDE and len(data) <= KEPT_UP_TO_BYTES:
                return Prepared(Image.MIME[image.format], data, _jpeg(image, THUMBNAIL_SIDE))
            reduced = _jpeg(image, LONGEST_SIDE)
        return Prepared("image/jpeg", reduced, _jpeg(Image.open(io.BytesIO(reduced)), THUMBNAIL_SIDE))
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError):
        return None


def _jpeg(image: Image.Image, side: int) -> bytes:
    profile = image.info.get("icc_profile") if image.mode == "RGB" else None
    if image.mode.startswith("I;16"):  # converting would clip its greys
        image = image.convert("I").point(lambda value: value / 256).convert("L")
    image.thumbnail((side, side))
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    flat = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
    flat.save(file := io.BytesIO(), "JPEG", quality=88, icc_profile=profile)
    return file.getvalue()
