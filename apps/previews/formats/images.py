"""Pictures, as addresses that hold their own bytes."""

import base64
import io
from html import escape

from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from apps.previews import limits
from apps.previews.formats.draft import Draft

# Pillow knows many more, and hands some of them to other programs.
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_SHOWN_AS_THEY_ARE = ("PNG", "JPEG", "GIF", "WEBP")
_LARGE_BYTES = limits.MIB
_LONGEST_SIDE = 3000
Image.MAX_IMAGE_PIXELS = None  # `_open` has the limit


def address(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def packed(image: Image.Image) -> str:
    """PNG keeps small print sharp, and JPEG keeps a photograph or a scan small."""
    image = image if image.mode in ("RGB", "RGBA") else image.convert("RGBA")
    image.save(stream := io.BytesIO(), "PNG", compress_level=3)
    if stream.tell() <= _LARGE_BYTES:
        return address(stream.getvalue(), "png")
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image if image.mode == "RGBA" else None)
    paper.save(stream := io.BytesIO(), "JPEG", quality=88)
    return address(stream.getvalue(), "jpeg")


def _open(content: bytes) -> Image.Image:
    try:
        image = Image.open(io.BytesIO(content), formats=_FORMATS)
    except UnidentifiedImageError:
        raise limits.NoPreview("This file is damaged, or is not a picture.") from None
    limits.at_most(image.width * image.height, limits.PIXELS, "pixels")
    image.load()
    return image


def _source(image: Image.Image, content: bytes) -> str:
    if image.format in _SHOWN_AS_THEY_ARE and len(content) <= _LARGE_BYTES:
        return address(content, str(image.format).lower())
    upright = ImageOps.exif_transpose(image)
    upright.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return packed(upright)


def embedded(content: bytes) -> dict[str, str]:
    """A picture that cannot be shown has no address, and does not cost its document the preview."""
    try:
        return {"src": _source(_open(content), content)}
    except (limits.NoPreview, OSError):
        return {}


def tag(content: bytes, description: str) -> str:
    return f'<p><img src="{embedded(content).get("src", "")}" alt="{escape(description)}"></p>'


def read(draft: Draft, content: bytes) -> None:
    image = _open(content)
    size = f"{image.width} × {image.height}"
    pages = ImageSequence.Iterator(image) if image.format == "TIFF" else [image]
    draft.view("image", "Picture", sources=[_source(page, content) for page in pages], size=size)
    draft.unsearched = "This file is a picture."
