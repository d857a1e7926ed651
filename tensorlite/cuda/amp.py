"""The older spellings of `tensorlite.amp`, which are for `cuda` only."""

from __future__ import annotations

from functools import partial

from .. import amp as _amp
from .. import float16
from .._core.dtypes import DType
from .._core.naming import refusing

__all__ = ["GradScaler", "autocast", "custom_bwd", "custom_fwd"]

custom_fwd = partial(_amp.custom_fwd, device_type="cuda")
custom_bwd = partial(_amp.custom_bwd, device_type="cuda")


class autocast(_amp.autocast, torch_module="cuda.amp.autocast_mode"):  # noqa: N801
    """`amp.autocast("cuda")`."""

    def __init__(
        self, enabled: bool = True, dtype: DType = float16, cache_enabled: bool = True
    ) -> None:
        super().__init__("cuda", dtype, enabled, cache_enabled)


class GradScaler(_amp.GradScaler, torch_module="cuda.amp.grad_scaler"):
    """`amp.GradScaler("cuda")`."""

    def __init__(
        self,
        init_scale: float = 2.0**16,
        growth_factor: float = 2.0,
        backoff_factor: float = 0.5,
        growth_interval: int = 2000,
        enabled: bool = True,
    ) -> None:
        super().__init__(
            "cuda", init_scale, growth_factor, backoff_factor, growth_interval, enabled
        )


__getattr__ = refusing(__name__)
