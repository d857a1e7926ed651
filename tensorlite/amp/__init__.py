"""Mixed precision: products in a 16-bit float, and a scaled loss to keep small gradients alive."""

from .._core.mirroring import publish as _publish
from .._core.naming import export as _export
from .._core.naming import refusing as _refusing
from ._autocast import (
    autocast,
    custom_bwd,
    custom_fwd,
    get_autocast_dtype,
    is_autocast_available,
    is_autocast_enabled,
)
from ._scaler import GradScaler

__all__ = [
    "GradScaler", "autocast", "custom_bwd", "custom_fwd", "get_autocast_dtype",
    "is_autocast_available", "is_autocast_enabled",
]  # fmt: skip

_publish("torch.amp.autocast_mode", is_autocast_available=is_autocast_available)

_export(globals())
__getattr__ = _refusing(__name__)
