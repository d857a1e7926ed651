"""Pillow, which is an extra: it is imported only when a PIL image is made or a file is read."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, BinaryIO, TypeGuard

import numpy as np

from .._core.naming import require_extra

if TYPE_CHECKING:
    from PIL.Image import Image


def require_pillow() -> None:
    if sys.modules.get("PIL.Image") is None:
        require_extra("PIL.Image", "vision", "Working with image files and PIL images")


def is_pil_image(value: object) -> TypeGuard[Image]:
    module = sys.modules.get("PIL.Image")
    return module is not None and isinstance(value, module.Image)


def from_array(pixels: np.ndarray) -> Image:
    """The image with these pixels, of shape (H, W) or (H, W, C)."""
    require_pillow()
    import PIL.Image

    return PIL.Image.fromarray(pixels)


def decode(file: BinaryIO, name: str, error_class: type[Exception] | None = None) -> Image:
    """Read a whole image. An error has the file's `name`, and by default Pillow's class."""
    require_pillow()
    import PIL.Image

    try:
        image = PIL.Image.open(file)
        image.load()
    except PIL.UnidentifiedImageError:
        kind = error_class or PIL.UnidentifiedImageError
        raise kind(f"cannot identify image file {name}: it is damaged, or no image") from None
    except (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError) as error:
        raise (error_class or OSError)(f"cannot read image file {name}: {error}") from None
    return image
