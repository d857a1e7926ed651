"""Logging to TensorBoard. This is tensorboardX, which comes with the `tensorboard` extra."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps

from .. import Tensor, bfloat16
from .._core.errors import warn
from .._core.mirroring import publish
from .._core.naming import refusing, require_extra
from ..func._trees import mapped

require_extra("tensorboardX", "tensorboard", "utils.tensorboard")

from tensorboardX import SummaryWriter as _Writer  # noqa: E402

__all__ = ["SummaryWriter"]


class SummaryWriter(_Writer):  # type: ignore[misc]  # tensorboardX has no types
    """Writes scalars, histograms, images and text to `log_dir`, for TensorBoard to show."""

    @property
    def log_dir(self) -> str:
        """The folder that it writes to."""
        return str(self.logdir)

    def get_logdir(self) -> str:
        """The folder that it writes to."""
        return self.log_dir

    def add_graph(self, *args: object, **kwargs: object) -> None:
        """Writes nothing, and warns: the graph would have to come from TorchScript."""
        warn(
            "add_graph wrote nothing, because tensorlite has no TorchScript. "
            "tensorlite.viz.graph(model(x)) draws the graph."
        )


def _as_array(value: object) -> object:
    if not isinstance(value, Tensor):
        return value
    return (value.float() if value.dtype is bfloat16 else value).detach().cpu().numpy()


def _taking_tensors(method: Callable[..., object]) -> Callable[..., object]:
    """tensorboardX knows arrays and PyTorch's tensors, so ours go to it as arrays."""

    @wraps(method)
    def add(self: SummaryWriter, *args: object, **kwargs: object) -> object:
        return method(self, *mapped(_as_array, args), **mapped(_as_array, kwargs))

    return add


for _name in vars(_Writer).keys() - vars(SummaryWriter).keys():
    if _name.startswith("add_"):
        setattr(SummaryWriter, _name, _taking_tensors(getattr(_Writer, _name)))

__path__: list[str] = []  # so that `writer` can be imported from here
publish("torch.utils.tensorboard.writer", SummaryWriter=SummaryWriter)
__getattr__ = refusing(__name__)
