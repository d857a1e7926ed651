"""The base of every distribution: its three shapes, and the checks of its arguments."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from typing import Self

from .. import Size, Tensor, no_grad
from .._core.errors import warn
from .._core.mirroring import Mirrored
from .._core.naming import refusing
from .constraints import Constraint
from .utils import lazy_property

__all__ = ["Distribution"]

Shape = Sequence[int]


class Distribution:
    """A batch of distributions. A sample's shape is `sample_shape + batch_shape + event_shape`.

    `batch_shape` counts the distributions, and `event_shape` is that of one draw from one of them.
    A subclass writes `sample` or `rsample`, and `log_prob`.
    """

    has_rsample = False
    has_enumerate_support = False
    _validate_args = True

    def __init__(
        self, batch_shape: Shape = (), event_shape: Shape = (), validate_args: bool | None = None
    ) -> None:
        self._batch_shape, self._event_shape = Size(batch_shape), Size(event_shape)
        if validate_args is not None:
            self._validate_args = validate_args
        if self._validate_args:
            self._validate_parameters_()

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        """Whether distributions check their parameters, and the values that they score."""
        if value not in (True, False):
            raise ValueError(f"set_default_validate_args takes True or False, not {value!r}")
        Distribution._validate_args = value

    def _undefined_(self, name: str) -> NotImplementedError:
        return NotImplementedError(f"{type(self).__name__} does not define {name}")

    @property
    def batch_shape(self) -> Size:
        """How many distributions this is."""
        return self._batch_shape

    @property
    def event_shape(self) -> Size:
        """The shape of one draw."""
        return self._event_shape

    @property
    def arg_constraints(self) -> Mapping[str, Constraint]:
        """The values that each parameter may have."""
        raise self._undefined_("arg_constraints")

    @property
    def support(self) -> Constraint:
        """The values that a sample may have."""
        raise self._undefined_("support")

    @property
    def mean(self) -> Tensor:
        """The average sample."""
        raise self._undefined_("mean")

    @property
    def mode(self) -> Tensor:
        """The likeliest sample."""
        raise self._undefined_("mode")

    @property
    def variance(self) -> Tensor:
        """The average squared distance from the mean."""
        raise self._undefined_("variance")

    @property
    def stddev(self) -> Tensor:
        """The root of the variance."""
        return self.variance.sqrt()

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        """Random draws, with no gradient."""
        with no_grad():
            return self.rsample(sample_shape)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        """Random draws, through which gradients reach the parameters."""
        raise self._undefined_("rsample")

    def sample_n(self, n: int) -> Tensor:
        """An older way to write `sample((n,))`."""
        return self.sample((n,))

    def log_prob(self, value: Tensor) -> Tensor:
        """The logarithm of the probability, or of the density, of `value`."""
        raise self._undefined_("log_prob")

    def cdf(self, value: Tensor) -> Tensor:
        """The probability of a sample no larger than `value`."""
        raise self._undefined_("cdf")

    def icdf(self, value: Tensor) -> Tensor:
        """The inverse of `cdf`."""
        raise self._undefined_("icdf")

    def entropy(self) -> Tensor:
        """The average of `-log_prob(sample)`."""
        raise self._undefined_("entropy")

    def perplexity(self) -> Tensor:
        """`exp(entropy)`: how many equally likely values would be as uncertain."""
        return self.entropy().exp()

    def enumerate_support(self, expand: bool = True) -> Tensor:
        """Every possible value, along dim 0. Without `expand`, the batch dims have size 1."""
        raise self._undefined_("enumerate_support")

    def expand(self, batch_shape: Shape) -> Self:
        """The same distribution with a larger batch, on views of its parameters."""
        raise self._undefined_("expand")

    def __repr__(self) -> str:
        held = [(name, vars(self)[name]) for name in self.arg_constraints if name in vars(self)]
        shown = [f"{name}: {value if value.numel() == 1 else value.shape}" for name, value in held]
        return f"{type(self).__name__}({', '.join(shown)})"

    # Subclasses in courses call the next two by PyTorch's names.

    def _extended_shape(self, sample_shape: Shape = ()) -> Size:
        if not hasattr(sample_shape, "__iter__"):
            error = TypeError(f"{type(sample_shape).__name__!r} object is not iterable")
            error.add_note(f"sample_shape is a shape, such as ({sample_shape},).")
            raise error
        return Size((*Size(sample_shape), *self._batch_shape, *self._event_shape))

    def _validate_sample(self, value: Tensor) -> None:
        if not isinstance(value, Tensor):
            raise ValueError("The value argument to log_prob must be a Tensor")
        shape, event, whole = value.shape, self._event_shape, self._extended_shape()
        if shape[len(shape) - len(event) :] != event:
            raise ValueError(
                f"The right-most size of value must match event_shape: {shape} vs {event}."
            )
        if any(1 != a != b != 1 for a, b in zip(shape[::-1], whole[::-1], strict=False)):
            raise ValueError(
                f"Value is not broadcastable with batch_shape+event_shape: {shape} vs {whole}."
            )
        try:
            support = self.support
        except NotImplementedError:
            self._warn_unchecked_("support", "constraints.real")
            return
        if not _all_hold(support, value):
            raise ValueError(
                f"Expected value argument ({_described(value)}) to be within the support "
                f"({support}) of the distribution {self}, but found invalid values:\n{value}"
            )

    def _validate_parameters_(self) -> None:
        try:
            constraints = self.arg_constraints
        except NotImplementedError:
            self._warn_unchecked_("arg_constraints", "{}")
            return
        for name, constraint in constraints.items():
            is_derived = isinstance(getattr(type(self), name, None), lazy_property)
            if is_derived and name not in vars(self):
                continue
            if not _all_hold(constraint, value := getattr(self, name)):
                raise ValueError(
                    f"Expected parameter {name} ({_described(value)}) of distribution {self} to "
                    f"satisfy the constraint {constraint}, but found invalid values:\n{value}"
                )

    def _warn_unchecked_(self, name: str, example: str) -> None:
        warn(
            f"{type(self)} does not define `{name}`, so nothing is checked. "
            f"Set `{name} = {example}`, or pass `validate_args=False`."
        )


def _all_hold(constraint: Constraint, value: Tensor) -> bool:
    with no_grad():
        valid = constraint.check(value)
    return valid.device.type == "meta" or bool(valid.all())


def _described(value: Tensor) -> str:
    return f"{type(value).__name__} of shape {tuple(value.shape)}"


class _BuiltIn(Distribution, Mirrored):
    """Prints under PyTorch's name. Each tensor or distribution in it starts with the batch dims."""

    _torch_package = "torch.distributions"

    def _check_(self, value: Tensor) -> None:
        if self._validate_args:
            self._validate_sample(value)

    def expand(self, batch_shape: Shape) -> Self:
        wider, dims = copy.copy(self), len(self._batch_shape)
        for name, part in vars(self).items():
            if isinstance(part, Tensor):
                vars(wider)[name] = part.expand((*batch_shape, *part.shape[dims:]))
            elif isinstance(part, Distribution):
                vars(wider)[name] = part.expand((*batch_shape, *part.batch_shape[dims:]))
        wider._batch_shape = Size(batch_shape)
        return wider

    def _along_dim_0_(self, values: Tensor, expand: bool) -> Tensor:
        """`enumerate_support`, from the values of one distribution."""
        values = values.view(-1, *[1] * len(self._batch_shape), *self._event_shape)
        return values.expand(-1, *self._extended_shape()) if expand else values


__getattr__ = refusing(__name__)
