"""Distributions against PyTorch's: samples, the generator's position, values and gradients."""

import itertools

import numpy as np
import pytest
import torch

import tensorlite
from tests.distributions.cases import DISTRIBUTIONS, build
from tests.parity.compare import assert_same_values, attempt, values_of

LIBRARIES = (tensorlite, torch)
# PyTorch's gradients of these samples are fitted approximations. Ours are held to the definition
# in tests/distributions.
APPROXIMATE = ("Gamma", "Beta", "Dirichlet")


def observe(lib, source, dtype, action):
    """What `action` gives, its gradients, and the generator's next numbers."""
    distribution, leaves = build(lib, source, dtype)
    lib.manual_seed(5)
    result = attempt(lib, lambda: action(lib, distribution))
    grads = []
    if not isinstance(result, Exception) and result.requires_grad:
        weights = lib.arange(1, 1 + result.numel()).double().view(result.shape).sin()
        grads = lib.autograd.grad((result * weights).sum(), leaves, materialize_grads=True)
    return result, grads, lib.randn(3, dtype=lib.float64)


def typical(lib, distribution):
    """Values that are the very same in both libraries."""
    return lib.tensor(distribution.sample((3,)).numpy())


def shares(lib, distribution):
    return lib.rand(3, *distribution.batch_shape) * 0.9 + 0.05


ACTIONS = {
    "sample": lambda lib, d: d.sample(),
    "samples": lambda lib, d: d.sample((7, 3)),
    "rsample": lambda lib, d: d.rsample((5,)),
    "log_prob": lambda lib, d: d.log_prob(typical(lib, d)),
    "cdf": lambda lib, d: d.cdf(typical(lib, d)),
    "icdf": lambda lib, d: d.icdf(shares(lib, d)),
    "entropy": lambda lib, d: d.entropy(),
    "support": lambda lib, d: d.enumerate_support(),
    "expand": lambda lib, d: (e := d.expand((2, *d.batch_shape))).log_prob(e.sample()),
    **{
        name: lambda lib, d, name=name: getattr(d, name)
        for name in ("mean", "mode", "variance", "stddev")
    },
}


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    ("source", "action"),
    [(s, a) for s in DISTRIBUTIONS for a in ACTIONS if not (a == "cdf" and s.startswith("Gamma"))],
)
def test_values_and_gradients(source, action, dtype):
    if source.startswith("Multinomial") and action == "entropy":
        dtype = "float32"  # PyTorch takes one of its terms in float32, whatever the dtype
    ours, theirs = (observe(lib, source, dtype, ACTIONS[action]) for lib in LIBRARIES)
    if isinstance(theirs[0], Exception):
        assert type(ours[0]) is type(theirs[0]), theirs[0]
        return
    if isinstance(ours[0], Exception):
        raise ours[0]
    slack = 1 if "sample" in action else 20 if dtype == "float32" else 1e3
    assert_same_values(ours[0], theirs[0], slack)
    assert_same_values(ours[2], theirs[2])
    assert ours[0].requires_grad == theirs[0].requires_grad
    if action != "mode":
        assert type(ours[0].grad_fn).__name__ == type(theirs[0].grad_fn).__name__
    for got, wanted in zip(ours[1], theirs[1], strict=True):
        if action == "rsample" and source.startswith(APPROXIMATE):
            np.testing.assert_allclose(values_of(got), values_of(wanted), 5e-3, 1e-3)
        else:
            assert_same_values(got, wanted, 100 * slack)


@pytest.mark.parametrize("source", DISTRIBUTIONS)
def test_what_is_printed(source):
    def facts(lib):
        d, _ = build(lib, source)
        shown = (repr(d), type(d), d.batch_shape, d.event_shape, d.has_rsample, d.support.event_dim)
        return repr((*shown, d.has_enumerate_support, d.arg_constraints, d.support.is_discrete))

    assert facts(tensorlite) == facts(torch)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    "source",
    [
        "Poisson((u * 8).exp() * (v > 0.1) / 20)",
        "Binomial((u * 7).exp().floor() - 1, (v * 1.2 - 0.1).clamp(0, 1))",
        "Gamma((u * 8 - 4).exp(), 1.0)",
        "Dirichlet((u * 8 - 4).exp().view(-1, 4))",
    ],
)
def test_long_runs_of_rejection_stay_in_step(source, dtype):
    u, v = torch.rand(2, 80_000, generator=torch.Generator().manual_seed(0), dtype=torch.float64)
    wanted = eval(source, vars(torch.distributions) | {"u": u, "v": v})
    names = [name for name in wanted.arg_constraints if name in vars(wanted)]

    def draw(lib):
        given = {name: lib.tensor(getattr(wanted, name).numpy().astype(dtype)) for name in names}
        lib.manual_seed(1)
        lib.randn(1, dtype=lib.float64)  # leaves a spare normal behind
        sample = getattr(lib.distributions, type(wanted).__name__)(**given).sample()
        return sample.numpy(), lib.randn(3, dtype=lib.float64).numpy()

    for ours, theirs in zip(draw(tensorlite), draw(torch), strict=True):
        np.testing.assert_allclose(ours, theirs, 1e-6 if dtype == "float32" else 1e-12)


def test_kl_divergence_of_every_pair_that_we_know():
    compared = 0
    for first, second in itertools.product(DISTRIBUTIONS, repeat=2):

        def divergence(lib, first=first, second=second):
            (p, leaves), (q, _) = build(lib, first, "float64"), build(lib, second, "float64", 1)
            value = lib.distributions.kl_divergence(p, q)
            if not value.isfinite().all():
                return [value]
            return value, *lib.autograd.grad(value.sum(), leaves, materialize_grads=True)

        ours, theirs = (attempt(lib, lambda lib=lib: divergence(lib)) for lib in LIBRARIES)
        if isinstance(theirs, Exception):
            assert isinstance(theirs, RuntimeError) or isinstance(ours, Exception), (first, second)
        elif isinstance(ours, Exception):
            assert isinstance(ours, NotImplementedError), (first, second)
            assert first.split("(")[0] != second.split("(")[0]
        else:
            compared += 1
            for got, wanted in zip(ours, theirs, strict=True):
                got, wanted = np.broadcast_arrays(values_of(got), values_of(wanted))
                np.testing.assert_allclose(got, wanted, 1e-6, 1e-6, err_msg=f"{first} {second}")
    assert compared > 100


@pytest.mark.parametrize(
    "source",
    [
        "Normal(0.0, -1.0)",
        "Normal(t([0.0, float('nan')]), 1.0)",
        "Normal([0.0], 1.0)",
        "Normal(0.0, 1.0).log_prob(0.5)",
        "Normal(0.0, 1.0).sample(5)",
        "Normal(t([0.0, 1.0]), 1.0).log_prob(t([1.0, 2.0, 3.0]))",
        "Uniform(1.0, 0.0)",
        "Uniform(0.0, 1.0).log_prob(t(2.0))",
        "Bernoulli()",
        "Bernoulli(1.5)",
        "Bernoulli(0.5).log_prob(t([0.3]))",
        "Binomial(-1, 0.5)",
        "Categorical(t([-1.0, 2.0]))",
        "Categorical(t(1.0))",
        "Categorical(logits=t([[0.0, float('nan')]]))",
        "Categorical(t([1.0, 1.0])).log_prob(t(2))",
        "OneHotCategorical(t([1.0, 1.0])).log_prob(t([1.0, 0.0, 0.0]))",
        "Poisson(1.0).log_prob(t(0.5))",
        "Beta(0.0, 1.0)",
        "Dirichlet(t([1.0, 1.0])).log_prob(t([0.5, 0.6]))",
        "MultivariateNormal(t([0.0, 0.0]))",
        "MultivariateNormal(t([0.0, 0.0]), t([[1.0, 2.0], [2.0, 1.0]]))",
        "MultivariateNormal(t([0.0, 0.0]), scale_tril=t([[1.0, 2.0], [0.0, 1.0]]))",
        "Independent(Normal(0.0, 1.0), 1)",
        "kl_divergence(Uniform(0.0, 1.0), Bernoulli(0.5))",
    ],
)
def test_mistakes_have_pytorchs_text(source):
    ours, theirs = (
        attempt(lib, lambda lib=lib: eval(source, vars(lib.distributions) | {"t": lib.tensor}))
        for lib in LIBRARIES
    )
    assert isinstance(theirs, Exception)
    assert (type(ours), str(ours)) == (type(theirs), str(theirs))
