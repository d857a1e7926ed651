"""Logging to TensorBoard. This is tensorboardX, which comes with the `tensorboard` extra."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import partialmethod
from typing import Self

from .. import Tensor, bfloat16
from .._core.errors import warn
from .._core.mirroring import Mirrored
from .._core.naming import refusing, require_extra
from ..func._trees import mapped

__all__ = ["SummaryWriter"]
__path__: list[str] = []  # so that `writer` can be imported from here


def _as_array(value: object) -> object:
    """tensorboardX knows arrays and PyTorch's tensors, so ours go to it as arrays."""
    if not isinstance(value, Tensor):
        return value
    return (value.float() if value.dtype is bfloat16 else value).detach().cpu().numpy()


def _as_number(value: object) -> object:
    return value.item() if isinstance(value, Tensor) else value


class SummaryWriter(Mirrored, torch_module="utils.tensorboard.writer"):
    """Writes scalars, histograms, images and text to `log_dir`, for TensorBoard to show.

    The options and the `add_` methods are those of tensorboardX's `SummaryWriter`.
    """

    def __init__(
        self, log_dir: str | os.PathLike[str] | None = None, *args: object, **options: object
    ) -> None:
        require_extra("tensorboardX", "tensorboard", "SummaryWriter")
        import tensorboardX

        self._writer_ = tensorboardX.SummaryWriter(log_dir and os.fspath(log_dir), *args, **options)
        self.log_dir: str = self._writer_.logdir

    def _hand_on_(self, name: str, /, *args: object, **kwargs: object) -> None:
        getattr(self._writer_, name)(*mapped(_as_array, args), **mapped(_as_array, kwargs))

    add_audio = partialmethod(_hand_on_, "add_audio")
    add_custom_scalars = partialmethod(_hand_on_, "add_custom_scalars")
    add_embedding = partialmethod(_hand_on_, "add_embedding")
    add_figure = partialmethod(_hand_on_, "add_figure")
    add_histogram = partialmethod(_hand_on_, "add_histogram")
    add_image = partialmethod(_hand_on_, "add_image")
    add_images = partialmethod(_hand_on_, "add_images")
    add_mesh = partialmethod(_hand_on_, "add_mesh")
    add_pr_curve = partialmethod(_hand_on_, "add_pr_curve")
    add_scalar = partialmethod(_hand_on_, "add_scalar")
    add_scalars = partialmethod(_hand_on_, "add_scalars")
    add_text = partialmethod(_hand_on_, "add_text")
    add_video = partialmethod(_hand_on_, "add_video")
    close = partialmethod(_hand_on_, "close")
    flush = partialmethod(_hand_on_, "flush")

    def add_hparams(
        self,
        hparam_dict: Mapping[str, object],
        metric_dict: Mapping[str, object],
        hparam_domain_discrete: object = None,
        run_name: str | None = None,
        global_step: int | None = None,
    ) -> None:
        """Write one run's settings and results. `hparam_domain_discrete` has no effect."""
        settings, results = mapped(_as_number, (hparam_dict, metric_dict))
        self._hand_on_("add_hparams", settings, results, run_name, global_step)

    def add_graph(self, *args: object, **kwargs: object) -> None:
        """Writes nothing, and warns: the graph would have to come from TorchScript."""
        warn(
            "add_graph wrote nothing, because tensorlite has no TorchScript. "
            "tensorlite.viz.graph(model(x)) draws the graph."
        )

    def get_logdir(self) -> str:
        """The folder that it writes to."""
        return self.log_dir

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


__getattr__ = refusing(__name__)
