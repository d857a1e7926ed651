"""Products and linear algebra, against NumPy and against their defining equations."""

import numpy as np
import pytest

import tensorlite as torch
from tensorlite import linalg
from tensorlite._kernels import matmul as kernel


def random(*shape):
    return torch.from_numpy(np.random.default_rng(sum(shape)).normal(size=shape))


def assert_close(ours, expected):
    np.testing.assert_allclose(ours.numpy(), np.asarray(expected), 1e-9, 1e-10, strict=True)


@pytest.mark.parametrize("has_blas", [True, False])
@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((40,), (40,)), ((30, 40), (40,)), ((40,), (2, 40, 30)), ((30, 40), (40, 20)),
        ((2, 30, 40), (40, 20)), ((3, 1, 30, 40), (2, 40, 20)),
        ((30, 1), (1, 20)), ((2, 0), (0, 3)),
    ],
)  # fmt: skip
def test_matmul_of_strided_operands(left, right, has_blas, monkeypatch):
    monkeypatch.setattr(kernel, "_HAS_BLAS", has_blas)
    a, b = random(*left, 2)[..., 0], random(1, *right[1:]).expand(right)
    assert_close(a @ b, a.numpy() @ b.numpy())


def test_nan_times_zero_is_nan():
    assert (torch.tensor([[np.nan], [np.inf]]) @ torch.zeros(1, 1)).isnan().all()


def test_narrow_floats_are_summed_in_float32():
    ones = torch.ones(1, 4096, dtype=torch.bfloat16)
    assert (ones @ ones.T).item() == 4096


def test_integer_products_are_exact():
    big = 2**31 + 1
    assert (torch.tensor([[big, 1]]) @ torch.tensor([big, 1])).tolist() == [big * big + 1]


def test_beta_zero_does_not_read_the_input():
    ones = torch.ones(2, 2)
    assert torch.addmm(ones * np.nan, ones, ones, beta=0, alpha=3).tolist() == [[6, 6], [6, 6]]


@pytest.mark.parametrize("seed", range(40))
def test_random_einsum_equations(seed):
    rng = np.random.default_rng(seed)
    sizes = dict(zip("abcD", rng.integers(1, 4, 4).tolist(), strict=True))
    terms = ["".join(rng.choice(list(sizes), rng.integers(4))) for _ in range(rng.integers(1, 4))]
    operands = [random(2, *map(sizes.get, term)) for term in terms]
    kept = [letter for letter in rng.permutation(sorted(set("".join(terms)))) if rng.random() < 0.5]
    for output in ("", f"->{''.join(kept)}..."):
        equation = ",".join(f"...{term}" for term in terms) + output
        assert_close(
            torch.einsum(equation, *operands), np.einsum(equation, *map(np.array, operands))
        )


@pytest.mark.parametrize("p", [1, 2, 3, np.inf])
@pytest.mark.parametrize("count", [3, 300])
def test_cdist(p, count):
    a, b = random(count, 20), random(2, 21, 20)
    gaps = a.numpy()[:, None] - b.numpy()[:, None]
    assert_close(torch.cdist(a, b, p), np.linalg.norm(gaps, p, -1))


@pytest.mark.parametrize("size", [1, 2, 5, 70])
def test_square_systems(size):
    a, b = random(2, size, size), random(size, 3)
    assert_close(a @ linalg.solve(a, b), b.expand(2, -1, -1))
    assert_close(linalg.inv(a), np.linalg.inv(a))
    assert_close(linalg.det(a), np.linalg.det(a))
    assert_close(linalg.slogdet(a).logabsdet, np.linalg.slogdet(a).logabsdet)
    lower = linalg.cholesky(a @ a.mT)
    assert_close(lower @ lower.mT, a @ a.mT)
    assert_close(lower @ linalg.solve_triangular(lower, b, upper=False), b.expand(2, -1, -1))
    values, vectors = linalg.eigh(a + a.mT)
    assert_close((a + a.mT) @ vectors, vectors * values.unsqueeze(-2))


@pytest.mark.parametrize("shape", [(5, 3), (3, 5)])
def test_rectangular_systems(shape):
    a, b = random(*shape), random(shape[0], 2)
    u, s, vh = linalg.svd(a, full_matrices=False)
    assert_close(u * s @ vh, a)
    assert_close(torch.matmul(*linalg.qr(a)), a)
    assert_close(linalg.pinv(a), np.linalg.pinv(a))
    assert_close(linalg.lstsq(a, b).solution, np.linalg.lstsq(a, b)[0])


def test_small_systems_round_as_in_pytorch():
    """The expected bits are PyTorch's, on an AMD x86-64. Another processor's may differ."""
    a, b = torch.tensor([[6.0, 1, 1], [4, -2, 5], [2, 8, 7]]), torch.tensor([1.0, 2, 3])
    assert linalg.det(a).item() == -306.0
    assert linalg.inv(a)[0].tolist() == [
        0.17647060751914978,
        -0.0032679736614227295,
        -0.022875819355249405,
    ]
    assert linalg.solve(a, b).tolist() == [
        0.10130719840526581,
        0.052287619560956955,
        0.33986926078796387,
    ]
    with pytest.raises(linalg.LinAlgError, match="diagonal element 3 is zero"):
        linalg.inv(torch.arange(1.0, 10).view(3, 3))


def test_the_exponential_of_a_skew_matrix_is_a_rotation():
    angles = torch.tensor([0.1, 50], dtype=torch.float64)
    rotations = linalg.matrix_exp(angles.view(2, 1, 1) * torch.tensor([[0, -1], [1, 0]]))
    assert_close(rotations[:, :, 0], torch.stack([angles.cos(), angles.sin()], 1))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_a_singular_matrix(dtype):
    singular = torch.tensor([[1, 2], [2, 4]], dtype=dtype, requires_grad=True)
    with pytest.raises(linalg.LinAlgError, match=r"\(Batch element 1\): The diagonal element 2"):
        linalg.inv(torch.stack([torch.eye(2, dtype=dtype), singular]))
    with pytest.raises(linalg.LinAlgError, match="singular"):
        linalg.solve(singular, singular[0])
    assert (linalg.matrix_rank(singular).item(), linalg.cond(singular, 1).item()) == (1, np.inf)
    linalg.det(singular).backward()
    np.testing.assert_allclose(singular.grad, [[4, -2], [-2, 1]], 1e-5)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda m: m @ m, r"mat1 and mat2 shapes cannot be multiplied \(2x3 and 2x3\)"),
        (lambda m: m @ m.T.long(), "same dtype, but got: float != long int"),
        (lambda m: m @ m[:, 0], r"size mismatch, got input \(2\), mat \(2x3\), vec \(2\)"),
        (lambda m: m[None] @ m[None], r"to be: \[1, 3\] but got: \[1, 2\]"),
        (lambda m: torch.einsum("ij,jk", m, m), "subscript j has size 2 for operand 1"),
        (linalg.det, "square matrices, but they are 2 by 3"),
        (lambda m: linalg.svd(m.long()), "Expected a floating point"),
        (lambda m: linalg.svd(m * np.nan), "non-finite values"),
        (lambda m: linalg.cholesky(m[:, :2]), "leading minor of order 2 is not positive-definite"),
    ],
)
def test_refusals(mistake, message):
    with pytest.raises(RuntimeError, match=message):
        mistake(torch.ones(2, 3))


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda x: torch.tensordot(x, x, torch.tensor([[-9]])), RuntimeError, "but got -9"),
        (lambda x: torch.tensordot(x, x, torch.tensor([[0, 1]])), TypeError, "two lists of ints"),
        (lambda x: torch.tensordot(x, x, torch.ones(2, 1)), TypeError, "two lists of ints"),
        (lambda x: torch.einsum(x, [1.5], x, [1, 2]), TypeError, "subscript must be an int"),
    ],
)
def test_malformed_dims_and_subscripts_are_refused(call, error, text):
    with pytest.raises(error, match=text):
        call(random(2, 2))


def test_tensordot_reads_a_tensor_of_one_element_as_a_count():
    a, b = random(2, 3), random(3, 4)
    assert_close(torch.tensordot(a, b, torch.tensor([[1]])), a.numpy() @ b.numpy())
