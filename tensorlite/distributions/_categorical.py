"""Choosing one of several categories, once or many times."""

# ruff: noqa: RUF012 (`arg_constraints` is never changed)

from __future__ import annotations

import math

from .. import Size, Tensor, arange, broadcast_tensors, eye, finfo, multinomial, ones_like
from ..nn.functional import one_hot
from . import constraints
from ._bernoulli import Binomial, either
from .constraints import Constraint
from .distribution import Shape, _BuiltIn
from .utils import lazy_property, logits_to_probs, probs_to_logits


class Categorical(_BuiltIn, torch_module="categorical"):
    """An index into the last dim of `probs` or `logits`, which need not be normalised.

    >>> policy = Categorical(torch.tensor([1., 0., 3.]))
    >>> policy.log_prob(torch.tensor(2)).exp()
    tensor(0.7500)
    """

    arg_constraints = {"probs": constraints.simplex, "logits": constraints.real_vector}
    has_enumerate_support = True

    def __init__(
        self,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        name, given = either(probs, logits)
        if given.dim() < 1:
            raise ValueError(f"`{name}` parameter must be at least one-dimensional.")
        if name == "probs":
            self._param = self.probs = given / given.sum(-1, keepdim=True)
        else:
            self._param = self.logits = given - given.logsumexp(-1, keepdim=True)
        self._num_events = given.shape[-1]
        super().__init__(given.shape[:-1], (), validate_args)

    @lazy_property
    def probs(self) -> Tensor:
        """The probability of each category."""
        return logits_to_probs(self.logits)

    @lazy_property
    def logits(self) -> Tensor:
        """The logarithm of `probs`."""
        return probs_to_logits(self.probs)

    @property
    def param_shape(self) -> Size:
        """The shape of `probs` and `logits`."""
        return self._param.shape

    @property
    def support(self) -> Constraint:
        return constraints.integer_interval(0, self._num_events - 1)

    @property
    def mean(self) -> Tensor:
        """NaN: categories have no order to average over."""
        return self.probs.new_full(self.batch_shape, math.nan)

    @property
    def mode(self) -> Tensor:
        return self.probs.argmax(-1)

    @property
    def variance(self) -> Tensor:
        return self.mean

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        shape, rows = self._extended_shape(sample_shape), self.probs.reshape(-1, self._num_events)
        return multinomial(rows, math.prod(sample_shape), replacement=True).T.reshape(shape)

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_(value)
        index, logits = broadcast_tensors(value.long().unsqueeze(-1), self.logits)
        return logits.gather(-1, index[..., :1]).squeeze(-1)

    def entropy(self) -> Tensor:
        finite = self.logits.clamp(min=finfo(self.logits.dtype).min)  # for 0 * -inf is NaN
        return -(finite * self.probs).sum(-1)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._along_dim_0_(arange(self._num_events, device=self._param.device), expand)


class _Tally(_BuiltIn):
    """A row that counts the choices of a `Categorical`."""

    arg_constraints = Categorical.arg_constraints

    def __init__(
        self,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        self._categorical = Categorical(probs, logits, validate_args)
        super().__init__(self.param_shape[:-1], self.param_shape[-1:], validate_args)

    @property
    def probs(self) -> Tensor:
        """The probability of each category."""
        return self._categorical.probs

    @property
    def logits(self) -> Tensor:
        """The logarithm of `probs`."""
        return self._categorical.logits

    @property
    def param_shape(self) -> Size:
        """The shape of `probs` and `logits`."""
        return self._categorical.param_shape

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)


class OneHotCategorical(_Tally, torch_module="one_hot_categorical"):
    """A `Categorical` whose sample is a row with a 1 at the chosen index."""

    support = constraints.one_hot
    has_enumerate_support = True

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def mode(self) -> Tensor:
        return one_hot(self._categorical.mode, self.event_shape[0]).to(self.probs)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return one_hot(self._categorical.sample(sample_shape), self.event_shape[0]).to(self.probs)

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_(value)
        return self._categorical.log_prob(value.argmax(-1))

    def entropy(self) -> Tensor:
        return self._categorical.entropy()

    def enumerate_support(self, expand: bool = True) -> Tensor:
        rows = eye(self.event_shape[0], dtype=self.probs.dtype, device=self.probs.device)
        return self._along_dim_0_(rows, expand)


class Multinomial(_Tally, torch_module="multinomial"):
    """How many times each category is chosen in `total_count` tries.

    >>> Multinomial(100, torch.ones(6)).sample().sum()
    tensor(100.)
    """

    def __init__(
        self,
        total_count: int = 1,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        if not isinstance(total_count, int):
            raise NotImplementedError("total_count must be one int for the whole batch")
        self.total_count = total_count
        super().__init__(probs, logits, validate_args)

    @property
    def support(self) -> Constraint:
        return constraints.multinomial(self.total_count)

    @property
    def mean(self) -> Tensor:
        return self.probs * self.total_count

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        picks = self._categorical.sample((self.total_count, *sample_shape)).movedim(0, -1)
        return picks.new_zeros(shape).scatter_add_(-1, picks, ones_like(picks)).type_as(self.probs)

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_(value)
        logits, value = broadcast_tensors(self.logits, value)
        logits = logits.masked_fill((value == 0) & (logits == -math.inf), 0)
        orderings = (value.sum(-1) + 1).lgamma() - (value + 1).lgamma().sum(-1)
        return orderings + (logits * value).sum(-1)

    def entropy(self) -> Tensor:
        """That of the sequence of choices, less that of its order given the counts."""
        each = Binomial(self.total_count, self.probs, validate_args=False)
        counts = each.enumerate_support(expand=False)[1:]
        repeats = (each.log_prob(counts).exp() * (counts + 1).lgamma()).sum((0, -1))
        sequence = self.total_count * self._categorical.entropy()
        return sequence - math.lgamma(self.total_count + 1) + repeats
