"""Distributions against their own definitions. tests/parity holds them to PyTorch."""

import math
import pickle

import numpy as np
import pytest

import tensorlite as torch
from tensorlite import distributions
from tensorlite._kernels import implicit_gradients
from tensorlite._kernels.quiet import quietly
from tensorlite.distributions import Beta, Gamma, Normal, constraints, kl_divergence
from tests.distributions.cases import DISTRIBUTIONS, build

DRAWS = 1500


def assert_average_is(expected, draws):
    error = (draws.mean(0) - expected).abs()
    assert (error <= 4.5 * draws.std(0) / math.sqrt(len(draws)) + 1e-5).all()


def known(question):
    try:
        return question()
    except NotImplementedError:
        return None


def test_every_distribution_has_a_case():
    kinds = {type(build(torch, source)[0]).__name__ for source in DISTRIBUTIONS}
    offered = {
        name
        for name, value in vars(distributions).items()
        if isinstance(value, type) and issubclass(value, distributions.Distribution)
    }
    assert offered - kinds == {"Distribution"}


@pytest.mark.parametrize("source", DISTRIBUTIONS)
@torch.no_grad()
def test_samples_agree_with_the_formulas(source):
    torch.manual_seed(0)
    p, q = (build(torch, source, "float64", seed)[0] for seed in (0, 1))
    x = p.sample((DRAWS,))
    assert x.shape == (DRAWS, *p.batch_shape, *p.event_shape)
    log_probs = p.log_prob(x)
    assert log_probs.shape == (DRAWS, *p.batch_shape)
    if (mean := known(lambda: p.mean)) is not None and not mean.isnan().any():
        assert_average_is(mean, x)
        assert_average_is(p.variance, (x - mean) ** 2)
    if (entropy := known(p.entropy)) is not None:
        assert_average_is(entropy, -log_probs)
    if (kl := known(lambda: kl_divergence(p, q))) is not None and kl.isfinite().all():
        assert_average_is(kl, log_probs - q.log_prob(x))
    assert torch.equal(pickle.loads(pickle.dumps(p)).log_prob(x[0]), p.log_prob(x[0]))


def gamma_cdf(a, x):
    terms = (math.exp((a + n) * math.log(x) - x - math.lgamma(a + n + 1)) for n in range(900))
    return math.fsum(terms)


@pytest.mark.parametrize(
    ("a", "x"), [(0.01, 1e-30), (0.01, 0.02), (0.5, 0.3), (1, 6), (7, 1), (7, 7), (300, 320)]
)
def test_a_gamma_sample_keeps_its_quantile(a, x):
    step = 1e-5 * min(a, 10)
    rise = (gamma_cdf(a + step, x) - gamma_cdf(a - step, x)) / (2 * step)
    density_of_log = math.exp(a * math.log(x) - x - math.lgamma(a))
    found = quietly(implicit_gradients.gamma_log_movement)(
        np.array([x], float), np.array([a], float)
    )
    assert found[0] == pytest.approx(-rise / density_of_log, rel=1e-5)


@pytest.mark.parametrize("a", [0.05, 0.7, 4.0, 500.0])
def test_a_beta_sample_keeps_its_quantile(a):
    """Beta(a, 1) is `u ** (1 / a)`, and Beta(1, a) is 1 less that."""
    torch.manual_seed(0)
    a = torch.full((20,), a, dtype=torch.float64, requires_grad=True)
    for x in (Beta(a, 1.0).rsample(), 1 - Beta(1.0, a).rsample()):
        [grad] = torch.autograd.grad(x.sum(), a)
        torch.testing.assert_close(grad, -x * x.log() / a, rtol=1e-5, atol=1e-10)


def test_a_second_derivative_of_a_gamma_sample_is_refused():
    a = torch.tensor(2.0, requires_grad=True)
    [grad] = torch.autograd.grad(Gamma(a, 1.0).rsample(), a, create_graph=True)
    with pytest.raises(NotImplementedError, match="only once"):
        grad.backward()


@pytest.mark.parametrize("source", ["Poisson(a * 6)", "Binomial(40, logits=r)", "Gamma(a, b)"])
def test_a_batch_takes_the_words_of_single_draws(source):
    p, _ = build(torch, source)
    torch.manual_seed(0)
    together = p.sample((9,)), torch.rand(2)
    torch.manual_seed(0)
    apart = torch.stack([p.sample() for _ in range(9)]), torch.rand(2)
    assert all(map(torch.equal, together, apart))


def test_validation_can_be_switched_off():
    with pytest.raises(ValueError, match=r"parameter scale .* GreaterThan\(lower_bound=0.0\)"):
        Normal(0.0, -1.0)
    assert Normal(0.0, -1.0, validate_args=False).log_prob(0.0).isnan()


def test_a_course_can_write_its_own():
    class Doubled(distributions.Transform):
        domain = codomain = constraints.real

        def _call(self, x):
            return 2 * x

        def _inverse(self, y):
            return y / 2

        def log_abs_det_jacobian(self, x, y):
            return torch.full_like(x, math.log(2))

    class Wide(Normal):
        pass

    x = torch.tensor([0.3, -2.0])
    doubled = distributions.TransformedDistribution(Normal(0.0, 1.0), Doubled())
    torch.testing.assert_close(doubled.log_prob(x), Normal(0.0, 2.0).log_prob(x))
    assert kl_divergence(Wide(0.0, 2.0), Normal(0.0, 2.0)) == 0
    distributions.register_kl(Wide, Normal)(lambda p, q: torch.tensor(7.0))
    assert kl_divergence(Wide(0.0, 2.0), Normal(0.0, 2.0)) == 7
    with pytest.warns(UserWarning, match="does not define `arg_constraints`"):
        distributions.Distribution()


def test_the_long_import_paths():
    from tensorlite.distributions.multivariate_normal import MultivariateNormal

    assert MultivariateNormal is distributions.MultivariateNormal
