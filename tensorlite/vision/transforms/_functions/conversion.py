"""Between PIL images, arrays and tensors, and between the ranges of their values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

import tensorlite as torch

from .... import Tensor
from ...._core.errors import cannot_grow
from ...._core.tracebacks import entry_point
from ..._pillow import from_array, is_pil_image, require_pillow
from .images import white

if TYPE_CHECKING:
    from PIL.Image import Image

# The modes that a number of uint8 channels may stand for. The first is the default.
_COLOR_MODES = {2: ["LA"], 3: ["RGB", "YCbCr", "HSV"], 4: ["RGBA", "CMYK", "RGBX"]}
_GRAY_MODES = {"uint8": "L", "int16": "I;16", "int32": "I", "float32": "F"}


def channels_first(pixels: np.ndarray) -> np.ndarray:
    """A view of an (H, W) or (H, W, C) array, with shape (C, H, W)."""
    if pixels.ndim not in (2, 3):
        raise ValueError(f"pic should be 2/3 dimensional. Got {pixels.ndim} dimensions.")
    channels = pixels.shape[2] if pixels.ndim == 3 else 1
    return pixels.reshape(*pixels.shape[:2], channels).transpose(2, 0, 1)


@entry_point
def pil_to_tensor(pic: Image) -> Tensor:
    """A PIL image's pixels, unscaled, with shape (C, H, W)."""
    if not is_pil_image(pic):
        raise TypeError(f"pic should be PIL Image. Got {type(pic)}")
    # Pillow keeps a true pixel as the byte 255, which is not a proper bool.
    pixels = np.array(pic.convert("L")) > 0 if pic.mode == "1" else np.array(pic)
    return torch.from_numpy(channels_first(pixels))


@entry_point
def to_tensor(pic: Image | np.ndarray) -> Tensor:
    """A PIL image or an (H, W, C) array as a (C, H, W) tensor. Bytes become floats from 0 to 1.

    >>> to_tensor(np.array([[0, 51, 255]], np.uint8))
    tensor([[[0.0000, 0.2000, 1.0000]]])
    """
    if is_pil_image(pic):
        pixels = np.array(pic.convert("L") if pic.mode == "1" else pic)
        pixels = pixels.astype(np.int16) if pic.mode == "I;16" else pixels
    elif isinstance(pic, np.ndarray):
        pixels = pic
    else:
        raise TypeError(f"pic should be PIL Image or ndarray. Got {type(pic)}")
    if pixels.dtype != np.uint8:
        return torch.from_numpy(channels_first(pixels)).contiguous()
    dtype = torch.get_default_dtype()
    floats = np.divide(pixels, 255, dtype=np.float64 if dtype is torch.float64 else np.float32)
    return torch.from_numpy(channels_first(floats)).contiguous().to(dtype)


@entry_point
def to_pil_image(pic: Tensor | np.ndarray, mode: str | None = None) -> Image:
    """A (C, H, W) tensor or an (H, W, C) array as a PIL image. Floats run from 0 to 1."""
    if isinstance(pic, Tensor):
        pic = (pic.permute(1, 2, 0) if pic.ndim == 3 else pic).numpy(force=True)
    elif not isinstance(pic, np.ndarray):
        raise TypeError(f"pic should be Tensor or ndarray. Got {type(pic)}.")
    if pic.ndim not in (2, 3):
        raise ValueError(f"pic should be 2/3 dimensional. Got {pic.ndim} dimensions.")
    channels = pic.shape[2] if pic.ndim == 3 else 1
    if channels > 4:
        raise ValueError(f"pic should not have > 4 channels. Got {channels} channels.")
    if pic.dtype.kind == "f" and mode != "F":
        pic = (pic * 255).astype(np.uint8)

    if channels == 1 and pic.dtype.name in _GRAY_MODES:
        modes = [_GRAY_MODES[pic.dtype.name]]
    elif channels > 1 and pic.dtype == np.uint8:
        modes = _COLOR_MODES[channels]
    else:
        raise TypeError(f"Input type {pic.dtype} is not supported")
    if mode not in (None, *modes):
        raise ValueError(f"Only modes {modes} fit {channels} channels of {pic.dtype}. Got {mode!r}")
    require_pillow()
    import PIL.Image

    return PIL.Image.frombytes(mode or modes[0], (pic.shape[1], pic.shape[0]), pic.tobytes())


def with_pixels(model: Image, pixels: np.ndarray) -> Image:
    """An image with the mode and the palette of `model`, from an array like `np.array(model)`."""
    import PIL.Image

    if model.mode == "1":
        return from_array(pixels)
    image = PIL.Image.frombytes(model.mode, (pixels.shape[1], pixels.shape[0]), pixels.tobytes())
    if palette := model.getpalette():
        image.putpalette(palette)
    return image


@entry_point
def convert_image_dtype(image: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
    """Cast an image and scale its values, so that white stays white.

    >>> convert_image_dtype(torch.tensor([[0.0, 0.5, 1.0]]), torch.uint8)
    tensor([[  0, 127, 255]], dtype=torch.uint8)
    """
    if not isinstance(image, Tensor):
        raise TypeError("Input img should be Tensor Image")
    old, new = white(image.dtype), white(dtype)
    if old == new:
        return image.to(dtype)
    if dtype.is_floating_point:
        return image.to(dtype) / old
    if image.is_floating_point():
        if image.dtype in (torch.float32, torch.float64) and dtype.itemsize >= image.dtype.itemsize:
            raise RuntimeError(
                f"The cast from {image.dtype} to {dtype} cannot be performed safely."
            )
        # Each integer gets an equal share of the range, and 1.0 must not spill over.
        return (image * (new + 1 - 1e-3)).to(dtype)
    if old > new:
        return (image // ((old + 1) // (new + 1))).to(dtype)
    return image.to(dtype) * ((new + 1) // (old + 1))


@entry_point
def normalize(
    tensor: Tensor,
    mean: float | Sequence[float] | Tensor,
    std: float | Sequence[float] | Tensor,
    inplace: bool = False,
) -> Tensor:
    """`(tensor - mean) / std`, with a mean and a standard deviation for each channel.

    >>> normalize(torch.tensor([[[0.0, 1.0]]]), [0.5], [0.5])
    tensor([[[-1.,  1.]]])
    """
    if not isinstance(tensor, Tensor):
        raise TypeError(f"img should be Tensor Image. Got {type(tensor)}")
    if not tensor.is_floating_point():
        raise TypeError(f"Input tensor should be a float tensor. Got {tensor.dtype}.")
    if tensor.ndim < 3:
        raise ValueError(
            "Expected tensor to be a tensor image of size (..., C, H, W). "
            f"Got tensor.size() = {tensor.size()}"
        )
    shift, scale = _per_channel(mean, tensor), _per_channel(std, tensor)
    if not (scale.all() if isinstance(scale, Tensor) else scale):
        raise ValueError(
            f"std evaluated to zero after conversion to {tensor.dtype}, "
            "leading to division by zero."
        )
    result = tensor.sub_(shift).div_(scale) if inplace else (tensor - shift) / scale
    if result.shape != tensor.shape:
        error = cannot_grow(tensor.shape, result.shape)
        error.add_note("Give one mean and one std for each channel: a grey image has only one.")
        raise error
    return result


def _per_channel(values: float | Sequence[float] | Tensor, like: Tensor) -> Tensor | float:
    """An operand that broadcasts over the pixels. One number for all channels stays a number."""
    if isinstance(values, (list, tuple)) and len(values) == 1:
        return float(values[0])
    result = torch.as_tensor(values, like.dtype, like.device)
    return result.view(-1, 1, 1) if result.ndim == 1 else result
