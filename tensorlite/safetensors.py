"""State dicts as safetensors files. Writing one needs the `safetensors` extra."""

from collections.abc import Mapping as _Mapping

from ._core.devices import DeviceLike as _DeviceLike
from ._core.tracebacks import entry_point
from ._files import safetensors as _format
from ._files.atomic import PathLike as _PathLike
from ._tensor import Tensor

__all__ = ["load_file", "save_file"]


@entry_point
def save_file(
    tensors: _Mapping[str, Tensor], filename: _PathLike, metadata: dict[str, str] | None = None
) -> None:
    """Write named tensors to `filename`, atomically. Views and tied weights become copies."""
    _format.write(tensors, filename, metadata)


@entry_point
def load_file(filename: _PathLike, device: _DeviceLike = "cpu") -> dict[str, Tensor]:
    """Read the named tensors in `filename` onto `device`."""
    return {name: tensor.to(device) for name, tensor in _format.read(filename).items()}
