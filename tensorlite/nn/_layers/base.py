"""What the built-in layers share."""

from __future__ import annotations

from collections.abc import Mapping

from ... import empty
from ..._core.devices import DeviceLike
from ..._core.dtypes import DType
from ..._core.mirroring import Mirrored
from ..._core.shape import Shape
from ..module import Module
from ..parameter import Parameter


class Layer(Module, Mirrored):
    """A built-in module. It prints the attributes named in `_shown_`."""

    _torch_package = "torch.nn.modules"
    _shown_: tuple[str, ...] = ()

    def extra_repr(self) -> str:
        return ", ".join(f"{name}={getattr(self, name)}" for name in self._shown_)

    def _add_parameter_(
        self, name: str, shape: Shape | None, device: DeviceLike | None, dtype: DType | None
    ) -> None:
        """Register a parameter for `reset_parameters` to fill, or None if it has no `shape`."""
        blank = None if shape is None else Parameter(empty(shape, device=device, dtype=dtype))
        self.register_parameter(name, blank)

    def _changed_(self, defaults: Mapping[str, object]) -> str:
        """The end of an `extra_repr`: the settings that differ from their defaults."""
        settings = {name: getattr(self, name) for name in defaults}
        return "".join(f", {n}={value}" for n, value in settings.items() if value != defaults[n])
