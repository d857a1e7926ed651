"""Named tensors in a safetensors file. Saving needs the `safetensors` extra."""

import os
from collections.abc import Mapping

from .._core import dtypes
from .._files import safetensors as _safetensors
from .._files.atomic import PathLike
from ._device import Device
from ._dtype import FROM_CORE, converted
from ._errors import Error, in_file
from ._files import blaming, write_safetensors
from ._tensor import Tensor

__all__ = ["load", "save"]


def load(path: PathLike, device: Device = Device.Cpu) -> dict[str, Tensor]:
    """Every tensor in the file, by name. U16 becomes U32."""
    with blaming("load", path):
        try:
            cores = _safetensors.read(path, six_bit_floats=True)
        except RuntimeError as error:
            raise Error(str(error)) from None
    for name, core in cores.items():
        if core._dtype is dtypes.uint16:
            cores[name] = converted(core, dtypes.uint32)
        elif core._dtype not in FROM_CORE:
            raise in_file(os.fspath(path), f"unsupported dtype {core._dtype._name} of {name!r}")
    return {name: Tensor._made(core).to_device(device) for name, core in cores.items()}


def save(tensors: Mapping[str, Tensor], path: PathLike) -> None:
    """Replace the file with one that holds these tensors."""
    write_safetensors(tensors, path)
