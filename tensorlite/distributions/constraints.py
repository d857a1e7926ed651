"""The values that a parameter or a sample may have.

>>> torch.distributions.constraints.positive.check(torch.tensor([1., 0.]))
tensor([ True, False])
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from .. import Tensor, linalg, stack
from .._core.naming import refusing

__all__ = [
    "Constraint", "boolean", "greater_than", "greater_than_eq", "half_open_interval", "independent",
    "integer_interval", "interval", "less_than", "lower_cholesky", "multinomial", "nonnegative",
    "nonnegative_integer", "one_hot", "positive", "positive_definite", "positive_integer", "real",
    "real_vector", "simplex", "unit_interval",
]  # fmt: skip

_Bound = Tensor | float


class Constraint:
    """A set of values. A subclass writes `check`. One value takes up the last `event_dim` dims."""

    is_discrete = False
    event_dim = 0

    def check(self, value: Tensor) -> Tensor:
        """Whether each value is in the set."""
        raise NotImplementedError(f"{type(self).__name__} must define check()")

    def __repr__(self) -> str:
        return f"{type(self).__name__.removeprefix('_')}()"


class _Rule(Constraint):
    """The values for which `test(value, *bounds)` holds. The bounds are also attributes."""

    def __init__(
        self,
        name: str,
        test: Callable[..., Tensor],
        event_dim: int = 0,
        is_discrete: bool = False,
        **bounds: _Bound,
    ) -> None:
        self._name, self._test, self._bounds = name, test, bounds
        self.event_dim, self.is_discrete = event_dim, is_discrete
        vars(self).update(bounds)

    def check(self, value: Tensor) -> Tensor:
        return self._test(value, *self._bounds.values())

    def __repr__(self) -> str:
        bounds = ", ".join(f"{name}={bound}" for name, bound in self._bounds.items())
        return f"{self._name}({bounds})"


class independent(Constraint):  # noqa: N801 (PyTorch's name)
    """`base_constraint`, with this many more dims counted as one value."""

    def __init__(self, base_constraint: Constraint, reinterpreted_batch_ndims: int) -> None:
        self.base_constraint = base_constraint
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims
        self.is_discrete = base_constraint.is_discrete
        self.event_dim = base_constraint.event_dim + reinterpreted_batch_ndims

    def check(self, value: Tensor) -> Tensor:
        if value.ndim < self.event_dim:
            raise ValueError(f"Expected value.dim() >= {self.event_dim} but got {value.ndim}")
        valid = self.base_constraint.check(value)
        for _ in range(self.reinterpreted_batch_ndims):
            valid = valid.all(-1)
        return valid

    def __repr__(self) -> str:
        return f"IndependentConstraint({self.base_constraint}, {self.reinterpreted_batch_ndims})"


def _is_real(value: Tensor) -> Tensor:
    return ~value.isnan()


def _is_boolean(value: Tensor) -> Tensor:
    return (value == 0) | (value == 1)


def _is_one_hot(value: Tensor) -> Tensor:
    return _is_boolean(value).all(-1) & (value.sum(-1) == 1)


def _is_within(value: Tensor, low: _Bound, high: _Bound) -> Tensor:
    return (value >= low) & (value <= high)


def _is_short_of(value: Tensor, low: _Bound, high: _Bound) -> Tensor:
    return (value >= low) & (value < high)


def _is_whole(test: Callable[..., Tensor], value: Tensor, *bounds: _Bound) -> Tensor:
    return (value % 1 == 0) & test(value, *bounds)


def _is_simplex(value: Tensor) -> Tensor:
    return (value >= 0).all(-1) & ((value.sum(-1) - 1).abs() < 1e-6)


def _is_tally(value: Tensor, total: _Bound) -> Tensor:
    return (value >= 0).all(-1) & (value.sum(-1) <= total)


def _is_cholesky_factor(value: Tensor) -> Tensor:
    return (value.tril() == value).all((-2, -1)) & (value.diagonal(0, -2, -1) > 0).all(-1)


def _is_positive_definite(value: Tensor) -> Tensor:
    if value.shape[-2] != value.shape[-1]:
        return value.new_zeros(value.shape[:-2]).bool()
    try:
        linalg.cholesky(value.detach())
    except linalg.LinAlgError:
        if value.ndim > 2:  # which of the matrices was it?
            return stack([_is_positive_definite(matrix) for matrix in value])
        return value.new_zeros(()).bool()
    return value.isclose(value.mT, atol=1e-6).all((-2, -1))


def greater_than(lower_bound: _Bound) -> Constraint:
    """The numbers above a bound."""
    return _Rule("GreaterThan", Tensor.gt, lower_bound=lower_bound)


def greater_than_eq(lower_bound: _Bound) -> Constraint:
    """The numbers from a bound up."""
    return _Rule("GreaterThanEq", Tensor.ge, lower_bound=lower_bound)


def less_than(upper_bound: _Bound) -> Constraint:
    """The numbers below a bound."""
    return _Rule("LessThan", Tensor.lt, upper_bound=upper_bound)


def interval(lower_bound: _Bound, upper_bound: _Bound) -> Constraint:
    """The numbers between two bounds, and both bounds."""
    return _Rule("Interval", _is_within, lower_bound=lower_bound, upper_bound=upper_bound)


def half_open_interval(lower_bound: _Bound, upper_bound: _Bound) -> Constraint:
    """`interval` without its upper bound."""
    return _Rule("HalfOpenInterval", _is_short_of, lower_bound=lower_bound, upper_bound=upper_bound)


def integer_interval(lower_bound: _Bound, upper_bound: _Bound) -> Constraint:
    """The whole numbers in `interval`."""
    test = partial(_is_whole, _is_within)
    return _Rule("IntegerInterval", test, 0, True, lower_bound=lower_bound, upper_bound=upper_bound)


def multinomial(upper_bound: _Bound) -> Constraint:
    """Rows of counts that add up to no more than a bound."""
    return _Rule("Multinomial", _is_tally, 1, True, upper_bound=upper_bound)


def _integers_from(lower_bound: int) -> Constraint:
    test = partial(_is_whole, Tensor.ge)
    return _Rule("IntegerGreaterThan", test, is_discrete=True, lower_bound=lower_bound)


real = _Rule("Real", _is_real)
real_vector = independent(real, 1)
positive = greater_than(0.0)
nonnegative = greater_than_eq(0.0)
unit_interval = interval(0.0, 1.0)
boolean = _Rule("Boolean", _is_boolean, is_discrete=True)
nonnegative_integer = _integers_from(0)
positive_integer = _integers_from(1)
one_hot = _Rule("OneHot", _is_one_hot, event_dim=1, is_discrete=True)
simplex = _Rule("Simplex", _is_simplex, event_dim=1)
lower_cholesky = _Rule("LowerCholesky", _is_cholesky_factor, event_dim=2)
positive_definite = _Rule("PositiveDefinite", _is_positive_definite, event_dim=2)

__getattr__ = refusing(__name__)
