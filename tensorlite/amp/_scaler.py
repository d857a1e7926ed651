"""Scaling the loss, so that small gradients do not round to zero in float16."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, overload

from .. import Tensor, cuda, finfo, float16, float32, no_grad, tensor
from .._core.errors import warn
from .._core.mirroring import Mirrored
from ..optim import Optimizer


def _rounded(value: float) -> float:
    """PyTorch keeps the scale in float32."""
    return float(tensor(value, dtype=float32, device="cpu"))


class GradScaler(Mirrored, torch_module="amp.grad_scaler"):
    """Multiplies the loss by a large number, and divides the gradients by it before the step.

    A step whose gradients overflowed is skipped, and the scale shrinks by `backoff_factor`. It
    grows by `growth_factor` after `growth_interval` good steps in a row.

    >>> w = torch.ones(1, requires_grad=True)
    >>> scaler = torch.amp.GradScaler("cpu", init_scale=8.0)
    >>> scaler.scale(w.sum()).backward()
    >>> w.grad
    tensor([8.])
    >>> scaler.step(torch.optim.SGD([w], lr=0.5))
    >>> scaler.update()
    >>> w.item()
    0.5
    """

    def __init__(
        self,
        device: str = "cuda",
        init_scale: float = 2.0**16,
        growth_factor: float = 2.0,
        backoff_factor: float = 0.5,
        growth_interval: int = 2000,
        enabled: bool = True,
    ) -> None:
        if enabled and device == "cuda" and not cuda.is_available():
            warn("torch.cuda.amp.GradScaler is enabled, but CUDA is not available.  Disabling.")
            enabled = False
        if enabled and not growth_factor > 1:
            raise AssertionError("The growth factor must be > 1.0.")
        if enabled and not backoff_factor < 1:
            raise AssertionError("The backoff factor must be < 1.0.")
        self._enabled, self._scale, self._growth_tracker = enabled, init_scale, 0
        self._growth_factor, self._backoff_factor = growth_factor, backoff_factor
        self._growth_interval = growth_interval
        self._has_scaled_ = False
        # Since the last `update`, by the `id` of each optimiser:
        self._overflowed_: dict[int, bool] = {}
        self._stepped_: set[int] = set()

    @overload
    def scale(self, outputs: Tensor) -> Tensor: ...
    @overload
    def scale(self, outputs: Iterable[Tensor]) -> Iterable[Tensor]: ...
    def scale(self, outputs: Tensor | Iterable[Tensor]) -> Tensor | Iterable[Tensor]:
        """The loss, or each of several, times the scale."""
        if not self._enabled:
            return outputs
        if isinstance(outputs, Tensor):
            self._has_scaled_, self._scale = True, _rounded(self._scale)
            return outputs * outputs.new_tensor(self._scale, dtype=float32)
        if isinstance(outputs, str) or not isinstance(outputs, Iterable):
            raise ValueError("outputs must be a Tensor or an iterable of Tensors")
        scaled = [self.scale(output) for output in outputs]
        return tuple(scaled) if isinstance(outputs, tuple) else scaled

    def _require_scaled_(self, action: str) -> None:
        if not self._has_scaled_:
            raise AssertionError(
                f"Attempted {action} but _scale is None.  Call scaler.scale(loss).backward() first."
            )

    @no_grad
    def unscale_(self, optimizer: Optimizer) -> None:
        """Divide the gradients by the scale now, such as to clip them. `step` then does not."""
        if not self._enabled:
            return
        self._require_scaled_("unscale_")
        if id(optimizer) in self._stepped_:
            raise RuntimeError("unscale_() is being called after step().")
        if id(optimizer) in self._overflowed_:
            raise RuntimeError(
                "unscale_() has already been called on this optimizer since the last update()."
            )
        params = [param for group in optimizer.param_groups for param in group["params"]]
        grads = [param.grad for param in params if param.grad is not None]
        if any(grad.dtype is float16 for grad in grads):
            raise ValueError("Attempting to unscale FP16 gradients.")
        if grads:
            self._overflowed_[id(optimizer)] = not all(g.to_dense().isfinite().all() for g in grads)
        inverse = float(tensor(self._scale, device="cpu").double().reciprocal().float())
        for grad in grads:
            grad.mul_(inverse)

    def step(self, optimizer: Optimizer, *args: Any, **kwargs: Any) -> object:
        """Unscale the gradients, and call `optimizer.step` unless one of them is not finite."""
        if not self._enabled:
            return optimizer.step(*args, **kwargs)
        if "closure" in kwargs:
            raise RuntimeError("Closure use is not currently supported if GradScaler is enabled.")
        self._require_scaled_("step")
        if id(optimizer) in self._stepped_:
            raise RuntimeError("step() has already been called since the last update().")
        if id(optimizer) not in self._overflowed_:
            self.unscale_(optimizer)
        if id(optimizer) not in self._overflowed_:
            error = AssertionError("No inf checks were recorded for this optimizer.")
            error.add_note("None of its parameters has a gradient.")
            raise error
        self._stepped_.add(id(optimizer))
        return None if self._overflowed_[id(optimizer)] else optimizer.step(*args, **kwargs)

    def update(self, new_scale: float | Tensor | None = None) -> None:
        """Choose the next scale. Call it once a batch, after every optimiser's `step`."""
        if not self._enabled:
            return
        self._require_scaled_("update")
        if new_scale is not None:
            self._scale = _rounded(float(new_scale))
        elif not self._overflowed_:
            raise AssertionError("No inf checks were recorded prior to update.")
        elif any(self._overflowed_.values()):
            self._scale, self._growth_tracker = _rounded(self._scale * self._backoff_factor), 0
        else:
            self._growth_tracker += 1
            if self._growth_tracker == self._growth_interval:
                self._growth_tracker, grown = 0, self._scale * self._growth_factor
                self._scale = _rounded(grown) if grown <= finfo(float32).max else self._scale
        self._overflowed_, self._stepped_ = {}, set()

    def is_enabled(self) -> bool:
        """Whether it scales at all. If not, `step` is just the optimiser's."""
        return self._enabled

    def get_scale(self) -> float:
        """What the loss is now multiplied by."""
        return self._scale if self._enabled else 1.0

    def get_growth_factor(self) -> float:
        """What the scale is multiplied by after a run of good steps."""
        return self._growth_factor

    def get_backoff_factor(self) -> float:
        """What the scale is multiplied by after an overflow."""
        return self._backoff_factor

    def get_growth_interval(self) -> int:
        """How many good steps in a row make the scale grow."""
        return self._growth_interval

    def state_dict(self) -> dict[str, float]:
        """The scale, its options and the count of good steps. Empty if it is not enabled."""
        names = ("scale", "growth_factor", "backoff_factor", "growth_interval")
        state = {name: getattr(self, f"_{name}") for name in names}
        return state | {"_growth_tracker": self._growth_tracker} if self._enabled else {}

    def load_state_dict(self, state_dict: Mapping[str, float]) -> None:
        """Carry on from a `state_dict`."""
        if self._enabled and not state_dict:
            raise RuntimeError("The source state dict is empty: its GradScaler was not enabled")
        vars(self).update({f"_{key.lstrip('_')}": state_dict[key] for key in self.state_dict()})
