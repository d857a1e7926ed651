"""Random numbers: the seeded stream, generators, and the shape of each distribution."""

import copy
import math
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tensorlite as torch

COUNT = 20000


def seeded(seed=0):
    return torch.Generator().manual_seed(seed)


def test_uniform_numbers_are_the_low_bits_of_the_mersenne_twister():
    words = np.frombuffer(np.random.RandomState(5).bytes(4 * 70001), "<u4")
    drawn = torch.rand(70001, generator=seeded(2**32 + 5))
    assert drawn.tolist() == ((words & 0xFFFFFF) / 2**24).tolist()


def test_normals_are_the_box_muller_transform_of_the_uniforms():
    halves = torch.rand(4096, 2, 8, generator=seeded()).double().numpy()
    radius, angle = np.sqrt(-2 * np.log(1 - halves[:, :1])), math.tau * halves[:, 1:]
    wanted = radius * np.concatenate([np.cos(angle), np.sin(angle)], axis=1)
    np.testing.assert_allclose(torch.randn(4096, 2, 8, generator=seeded()), wanted, atol=3e-6)


@pytest.mark.parametrize(
    ("fill", "mean", "variance"),
    [
        (lambda x: x.uniform_(-1, 3), 1, 16 / 12),
        (lambda x: x.normal_(2, 3), 2, 9),
        (lambda x: x[::2].normal_(2, 3), 2, 9),
        (lambda x: x.random_(1, 7), 3.5, 35 / 12),
        (lambda x: x.bernoulli_(0.2), 0.2, 0.16),
        (lambda x: x.fill_(0.2).bernoulli(), 0.2, 0.16),
        (lambda x: x.exponential_(4), 1 / 4, 1 / 16),
        (lambda x: x.geometric_(0.25), 4, 12),
        (lambda x: x.log_normal_(1, 0.5).log(), 1, 0.25),
        (lambda x: ((x.cauchy_(5, 2) - 5) / 2).atan(), 0, math.pi**2 / 12),
        (lambda x: torch.poisson(x[:5000].fill_(2)), 2, 2),
        (lambda x: torch.poisson(x[:5000].fill_(30)), 30, 30),
        (lambda x: torch.multinomial(torch.tensor([1.0, 0, 3]), len(x), True), 1.5, 0.75),
        (lambda x: torch.multinomial(torch.tensor([1.0, 0, 3]).expand(len(x), 3), 1), 1.5, 0.75),
    ],
)
def test_mean_and_variance(fill, mean, variance):
    torch.manual_seed(0)
    values = fill(torch.empty(COUNT)).double().numpy()
    assert values.mean() == pytest.approx(mean, abs=4 * math.sqrt(variance / values.size))
    assert values.var() == pytest.approx(variance, rel=0.08)


def test_rounding_never_leaves_the_range():
    torch.manual_seed(0)
    assert torch.rand(COUNT, dtype=torch.bfloat16).max() < 1
    assert torch.randint(4096, (COUNT,), dtype=torch.float16).max() < 4096


def test_a_permutation_has_each_number_once():
    order = torch.randperm(500, generator=seeded()).tolist()
    assert order != sorted(order) == list(range(500))


@pytest.mark.parametrize(
    "duplicate",
    [
        copy.deepcopy,
        lambda generator: pickle.loads(pickle.dumps(generator)),
        lambda generator: torch.Generator().set_state(generator.get_state()),
        torch.Generator.clone_state,
    ],
)
def test_a_copied_generator_goes_on_from_the_same_place(duplicate):
    generator = seeded(3)
    torch.randn(3, generator=generator)  # leaves a spare normal
    twin = duplicate(generator)
    assert twin.initial_seed() == 3
    assert torch.randn(5, generator=twin).tolist() == torch.randn(5, generator=generator).tolist()


def test_a_damaged_state_is_refused():
    with pytest.raises(RuntimeError, match="Invalid mt19937 state"):
        torch.set_rng_state(torch.zeros_like(torch.get_rng_state()))


def test_fork_rng_restores_the_stream_after_an_error():
    before = torch.get_rng_state().tolist()
    with pytest.raises(ZeroDivisionError), torch.random.fork_rng():
        torch.rand(1).item() / 0
    assert torch.get_rng_state().tolist() == before


def test_threads_take_whole_draws_from_a_shared_generator():
    def draws(mapper):
        generator = seeded()
        return sorted(mapper(lambda _: torch.randn(999, generator=generator).tolist(), range(40)))

    with ThreadPoolExecutor(4) as pool:
        assert draws(pool.map) == draws(map)


@pytest.mark.parametrize(
    "call",
    [
        lambda x: x.uniform_(2, 1),
        lambda x: x.normal_(0, -1),
        lambda x: x.random_(3, 3),
        lambda x: x.bernoulli_(torch.tensor([0.5, 2.0])),
        lambda x: x.expand(2, 2).uniform_(),
        lambda x: x.requires_grad_().normal_(),
        lambda x: torch.randint(3, (2,), requires_grad=True),
        lambda x: torch.rand(2, dtype=torch.float64, out=x),
        lambda x: torch.rand(2, 2, out=x.expand(2, 2)),
        lambda x: torch.bernoulli(x.expand(2, 2), out=x.expand(2, 2)),
        lambda x: torch.normal(x, -x),
        lambda x: torch.multinomial(x, 1, out=x),
        lambda x: torch.multinomial(x * 0, 2, replacement=True),
        lambda x: torch.poisson(-x),
    ],
)
def test_a_failing_call_draws_and_writes_nothing(call):
    x, before = torch.ones(2), torch.get_rng_state().tolist()
    with pytest.raises(RuntimeError):
        call(x)
    assert (x.tolist(), torch.get_rng_state().tolist()) == ([1, 1], before)


def test_overwritten_elements_pass_no_gradient_back():
    x = torch.ones(3, requires_grad=True)
    y = x * 2
    y[:2].uniform_()
    y.sum().backward()
    assert x.grad.tolist() == [0, 0, 2]


def test_numpy_random_is_not_imported_before_the_first_draw():
    code = (
        "import sys, tensorlite; tensorlite.manual_seed(0); sys.exit('numpy.random' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
