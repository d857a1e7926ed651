"""Functions that turn one distribution's samples into another's, and say how they stretch space."""

from __future__ import annotations

import copy
import math
from collections.abc import Sequence
from typing import Self

from .. import Size, Tensor, broadcast_shapes, finfo, full_like
from .._core.mirroring import Mirrored
from .._core.naming import refusing
from ..nn.functional import softplus
from . import constraints
from .constraints import Constraint
from .utils import _sum_rightmost, broadcast_all

__all__ = [
    "AbsTransform", "AffineTransform", "ComposeTransform", "ExpTransform", "PowerTransform",
    "SigmoidTransform", "SoftmaxTransform", "SoftplusTransform", "TanhTransform", "Transform",
    "identity_transform",
]  # fmt: skip


class Transform:
    """A function `y = t(x)`, with its inverse `t.inv`.

    A subclass sets `domain` and `codomain`, and writes `_call`, `_inverse` and
    `log_abs_det_jacobian`. With `cache_size=1` the last pair is remembered, so that `t.inv(t(x))`
    is `x` itself even where the inverse would lose precision.
    """

    bijective = False
    domain: Constraint
    codomain: Constraint

    def __init__(self, cache_size: int = 0) -> None:
        if cache_size not in (0, 1):
            raise ValueError("cache_size must be 0 or 1")
        self._cache_size = cache_size
        self._last_: tuple[Tensor, Tensor] | None = None

    def __call__(self, x: Tensor) -> Tensor:
        if self._last_ is not None and x is self._last_[0]:
            return self._last_[1]
        y = self._call(x)
        self._last_ = (x, y) if self._cache_size else None
        return y

    def _inv_call(self, y: Tensor) -> Tensor:
        if self._last_ is not None and y is self._last_[1]:
            return self._last_[0]
        x = self._inverse(y)
        self._last_ = (x, y) if self._cache_size else None
        return x

    def _call(self, x: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} must define _call()")

    def _inverse(self, y: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} must define _inverse()")

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        """`log |dy/dx|`: how much the transform stretches space around `x`."""
        raise NotImplementedError(f"{type(self).__name__} does not define log_abs_det_jacobian")

    @property
    def inv(self) -> Transform:
        """The inverse transform."""
        return _InverseTransform(self)

    @property
    def sign(self) -> Tensor | int:
        """1 where the function rises, and -1 where it falls."""
        raise NotImplementedError(f"{type(self).__name__} does not define sign")

    @property
    def event_dim(self) -> int:
        """How many of the last dims are transformed together."""
        if self.domain.event_dim != self.codomain.event_dim:
            raise ValueError("Please use either .domain.event_dim or .codomain.event_dim")
        return self.domain.event_dim

    def with_cache(self, cache_size: int = 1) -> Self:
        """A copy that remembers its last pair."""
        other = copy.copy(self)
        Transform.__init__(other, cache_size)
        return other

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        """The shape of `y`, from that of `x`."""
        return shape

    def inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        """The shape of `x`, from that of `y`."""
        return shape

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class _BuiltIn(Transform, Mirrored):
    """Equal to another of its class that has the same parameters."""

    _torch_package = "torch.distributions"
    bijective = True
    domain: Constraint = constraints.real

    def _parameters_(self) -> Sequence[object]:
        return ()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _BuiltIn) or type(other) is not type(self):
            return False
        ours, theirs = self._parameters_(), other._parameters_()
        matches = (a == b for a, b in zip(ours, theirs, strict=True))
        return len(ours) == len(theirs) and all(
            match.all() if isinstance(match, Tensor) else match for match in matches
        )

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        tensors = [each for each in self._parameters_() if isinstance(each, Tensor)]
        return broadcast_shapes(Size(shape), *[each.shape for each in tensors])

    def inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return self.forward_shape(shape)


class _InverseTransform(_BuiltIn, torch_module="transforms"):
    def __init__(self, transform: Transform) -> None:
        super().__init__()
        self._forward, self.bijective = transform, transform.bijective
        self.domain, self.codomain = transform.codomain, transform.domain

    def _parameters_(self) -> Sequence[object]:
        return (self._forward,)

    def _call(self, x: Tensor) -> Tensor:
        return self._forward._inv_call(x)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -self._forward.log_abs_det_jacobian(y, x)

    @property
    def inv(self) -> Transform:
        return self._forward

    @property
    def sign(self) -> Tensor | int:
        return self._forward.sign

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return self._forward.inverse_shape(shape)

    def inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return self._forward.forward_shape(shape)

    def __repr__(self) -> str:
        return f"_InverseTransform({self._forward})"


def _with_event_dim(constraint: Constraint, event_dim: int) -> Constraint:
    more = event_dim - constraint.event_dim
    return constraints.independent(constraint, more) if more > 0 else constraint


class ComposeTransform(_BuiltIn, torch_module="transforms"):
    """Each of `parts` in turn."""

    def __init__(self, parts: Sequence[Transform], cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.parts = [part.with_cache() if cache_size else part for part in parts]
        self.bijective = all(part.bijective for part in parts)
        # The event must have enough dims for every part, and a part may add or remove some.
        needed = added = 0
        for part in parts:
            needed = max(needed, part.domain.event_dim - added)
            added += part.codomain.event_dim - part.domain.event_dim
        first, last = (parts[0].domain, parts[-1].codomain) if parts else (constraints.real,) * 2
        self.domain = _with_event_dim(first, needed)
        self.codomain = _with_event_dim(last, needed + added)

    def _parameters_(self) -> Sequence[object]:
        return self.parts

    def _call(self, x: Tensor) -> Tensor:
        for part in self.parts:
            x = part(x)
        return x

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        terms, event_dim = [], self.domain.event_dim
        for position, part in enumerate(self.parts, 1):
            after = y if position == len(self.parts) else part(x)
            stretch = part.log_abs_det_jacobian(x, after)
            terms.append(_sum_rightmost(stretch, event_dim - part.domain.event_dim))
            x, event_dim = after, event_dim + part.codomain.event_dim - part.domain.event_dim
        return sum(terms[1:], terms[0]) if terms else full_like(x, 0)

    @property
    def inv(self) -> Transform:
        return ComposeTransform([part.inv for part in reversed(self.parts)])

    @property
    def sign(self) -> Tensor | int:
        sign: Tensor | int = 1
        for part in self.parts:
            sign = sign * part.sign
        return sign

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        for part in self.parts:
            shape = part.forward_shape(shape)
        return shape

    def inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return self.inv.forward_shape(shape)

    def __repr__(self) -> str:
        return "ComposeTransform(\n    " + ",\n    ".join(map(repr, self.parts)) + "\n)"


identity_transform = ComposeTransform([])


class AffineTransform(_BuiltIn, torch_module="transforms"):
    """`y = loc + scale * x`."""

    def __init__(
        self, loc: Tensor | float, scale: Tensor | float, event_dim: int = 0, cache_size: int = 0
    ) -> None:
        super().__init__(cache_size)
        self.loc, self.scale = loc, scale
        self.domain = self.codomain = _with_event_dim(constraints.real, event_dim)

    def _parameters_(self) -> Sequence[object]:
        return self.loc, self.scale

    def _call(self, x: Tensor) -> Tensor:
        return self.loc + self.scale * x

    def _inverse(self, y: Tensor) -> Tensor:
        return (y - self.loc) / self.scale

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        scale = self.scale
        each = (
            scale.abs().log() if isinstance(scale, Tensor) else full_like(x, math.log(abs(scale)))
        )
        return _sum_rightmost(each.expand(y.shape), self.event_dim)

    @property
    def sign(self) -> Tensor | int:
        scale = self.scale
        return scale.sign() if isinstance(scale, Tensor) else int(scale > 0) - int(scale < 0)


class ExpTransform(_BuiltIn, torch_module="transforms"):
    """`y = exp(x)`."""

    codomain = constraints.positive
    sign = 1

    def _call(self, x: Tensor) -> Tensor:
        return x.exp()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.log()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return x


class PowerTransform(_BuiltIn, torch_module="transforms"):
    """`y = x ** exponent`, for positive `x`."""

    domain = codomain = constraints.positive

    def __init__(self, exponent: Tensor | float, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        [self.exponent] = broadcast_all(exponent)

    def _parameters_(self) -> Sequence[object]:
        return (self.exponent,)

    def _call(self, x: Tensor) -> Tensor:
        return x.pow(self.exponent)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.pow(1 / self.exponent)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return (self.exponent * y / x).abs().log()

    @property
    def sign(self) -> Tensor:
        return self.exponent.sign()


def _strictly_inside(share: Tensor) -> Tensor:
    limits = finfo(share.dtype)
    return share.clamp(limits.tiny, 1 - limits.eps)


class SigmoidTransform(_BuiltIn, torch_module="transforms"):
    """`y = sigmoid(x)`, kept just inside 0 and 1."""

    codomain = constraints.unit_interval
    sign = 1

    def _call(self, x: Tensor) -> Tensor:
        return _strictly_inside(x.sigmoid())

    def _inverse(self, y: Tensor) -> Tensor:
        y = _strictly_inside(y)
        return y.log() - (-y).log1p()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -softplus(-x) - softplus(x)


class SoftplusTransform(_BuiltIn, torch_module="transforms"):
    """`y = log(1 + exp(x))`."""

    codomain = constraints.positive
    sign = 1

    def _call(self, x: Tensor) -> Tensor:
        return softplus(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return (-(-y).expm1()).log() + y

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -softplus(-x)


class TanhTransform(_BuiltIn, torch_module="transforms"):
    """`y = tanh(x)`. Use `cache_size=1`: a large `x` rounds to 1, whose inverse is infinite."""

    codomain = constraints.interval(-1.0, 1.0)
    sign = 1

    def _call(self, x: Tensor) -> Tensor:
        return x.tanh()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.atanh()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return 2.0 * (math.log(2.0) - x - softplus(-2.0 * x))  # log(1 - y * y), without the loss


class AbsTransform(_BuiltIn, torch_module="transforms"):
    """`y = |x|`. It can be sampled through, but gives no `log_prob`."""

    bijective = False
    codomain = constraints.positive

    def _call(self, x: Tensor) -> Tensor:
        return x.abs()

    def _inverse(self, y: Tensor) -> Tensor:
        return y


class SoftmaxTransform(_BuiltIn, torch_module="transforms"):
    """`y = softmax(x)` along the last dim. It can be sampled through, but gives no `log_prob`."""

    bijective = False
    domain, codomain = constraints.real_vector, constraints.simplex

    def _call(self, x: Tensor) -> Tensor:
        weights = (x - x.amax(-1, keepdim=True)).exp()
        return weights / weights.sum(-1, keepdim=True)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.log()


__getattr__ = refusing(__name__)
