"""Decoding an image file into a tensor. Pillow does the work."""

from __future__ import annotations

import os
from enum import Enum
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np

import tensorlite as torch

from ... import Tensor
from ..._core.naming import refusing as _refusing
from ..._core.tracebacks import entry_point
from ..._files.atomic import PathLike
from .._pillow import decode
from ..transforms.functional import pil_to_tensor

if TYPE_CHECKING:
    from PIL.Image import Image


class ImageReadMode(Enum):
    """The channels that an image is given. `UNCHANGED` keeps those of the file."""

    UNCHANGED = 0
    GRAY = 1
    GRAY_ALPHA = 2
    RGB = 3
    RGB_ALPHA = RGBA = 4


_PILLOW_MODES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}  # by the number of channels


@entry_point
def read_file(path: PathLike) -> Tensor:
    """A file's bytes, as a uint8 tensor."""
    try:
        return torch.from_numpy(np.fromfile(path, np.uint8))
    except OSError as error:
        raise RuntimeError(str(error)) from None


@entry_point
def decode_image(
    input: Tensor | PathLike,
    mode: ImageReadMode | str = ImageReadMode.UNCHANGED,
    apply_exif_orientation: bool = False,
) -> Tensor:
    """An image as a uint8 tensor (C, H, W), from its path or from the file's bytes.

    `apply_exif_orientation` turns a photo as its camera recorded. A 16-bit grey image is uint16.
    """
    if isinstance(mode, str) and mode.upper() not in ImageReadMode.__members__:
        raise ValueError(
            f"mode must be one of {', '.join(ImageReadMode.__members__)}: got {mode!r}"
        )
    mode = ImageReadMode[mode.upper()] if isinstance(mode, str) else ImageReadMode(mode)
    if isinstance(input, Tensor):
        data, name = input, "in the tensor"
        if data.dtype is not torch.uint8 or data.ndim != 1:
            raise RuntimeError("Expected a 1-dimensional uint8 tensor, with the bytes of a file")
    else:
        data, name = read_file(input), repr(os.fspath(input))
    image = decode(BytesIO(data.numpy(force=True).tobytes()), name, RuntimeError)
    if apply_exif_orientation:
        from PIL import ImageOps

        ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I;16"):
        return _sixteen_bit_gray(image, mode.value or 1)
    wanted = _PILLOW_MODES.get(mode.value) or _own_mode(image)
    if "transparency" in image.info and wanted not in ("P", image.mode):
        image = image.convert("RGBA")  # Pillow warns if a palette loses its alpha directly
    return pil_to_tensor(image.convert(wanted))


def _own_mode(image: Image) -> str:
    """A PNG with a palette gives its indices, as masks need. A GIF gives its colours."""
    if image.format == "GIF":
        return "RGB"
    return "L" if image.mode == "1" else image.mode


def _sixteen_bit_gray(image: Image, channels: int) -> Tensor:
    """Pillow would clip these values to 255 in converting them."""
    gray = np.array(image, np.uint16)
    colors = [gray] * (3 if channels >= 3 else 1)
    alpha = [np.full_like(gray, 65535)] * (channels % 2 == 0)
    return torch.from_numpy(np.stack(colors + alpha))


@entry_point
def read_image(
    path: PathLike,
    mode: ImageReadMode | str = ImageReadMode.UNCHANGED,
    apply_exif_orientation: bool = False,
) -> Tensor:
    """`decode_image` for a path."""
    return decode_image(path, mode, apply_exif_orientation)


__getattr__ = _refusing(__name__)
