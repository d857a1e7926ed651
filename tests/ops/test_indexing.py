"""Subscripts, gathers, scatters and masks: values, refusals, overlap and the large-tensor loops."""

import numpy as np
import pytest

import tensorlite as torch
from tests.errors import is_deliberate

# Large enough to be cut into several blocks, and not a power of two.
LARGE = (700, 801)


def matrix():
    return torch.arange(12.0).view(3, 4).clone()


def run(code, x):
    exec(code, {"torch": torch, "np": np, "T": torch.tensor, "x": x})


def test_basic_subscript_is_a_view():
    x = matrix()
    part = x[1:, None, ::2]
    assert (part.shape, part.stride(), part.storage_offset()) == ((2, 1, 2), (4, 4, 2), 4)
    part[1, 0, 1] = -1
    assert x[2, 2].item() == -1


def test_advanced_subscript_is_a_copy():
    x = matrix()
    x[[0, 1]].zero_()
    assert x.tolist() == matrix().tolist()


def test_ints_are_applied_before_lists():
    x = torch.arange(24).view(2, 3, 4)
    assert x[0, :, [1, 2]].tolist() == [[1, 2], [5, 6], [9, 10]]
    assert torch.zeros(2, 3, 4, 5)[:, [0, 1, 2], :, [0, 1, 2]].shape == (3, 2, 4)


def test_a_list_of_lists_is_read_as_a_tuple_with_a_warning():
    with pytest.warns(UserWarning, match="non-tuple sequence") as caught:
        assert matrix()[[[0, 1], [1, 2]]].tolist() == [1, 6]
    assert caught[0].filename == __file__


def test_a_uint8_index_is_a_mask_with_a_warning():
    with pytest.warns(UserWarning, match="uint8") as caught:
        assert torch.tensor([7, 8, 9])[torch.tensor([1, 0, 1], dtype=torch.uint8)].tolist() == [
            7,
            9,
        ]
    assert caught[0].filename == __file__


def test_assignment_casts_by_truncating_and_clamping():
    x = torch.zeros(3, dtype=torch.uint8)
    x[:] = torch.tensor([-1.5, 2.9, 300.0])
    assert x.tolist() == [0, 2, 255]


def test_repeated_indexes_write_once_but_accumulate_each_time():
    x, index = torch.zeros(3), torch.tensor([0, -3, 2])
    x[index] += 1
    assert x.tolist() == [1, 0, 1]
    assert x.index_put_((index,), torch.ones(3), accumulate=True).tolist() == [3, 0, 2]


@pytest.mark.parametrize(
    ("code", "error", "text"),
    [
        ("x[3]", IndexError, "index 3 is out of bounds for dimension 0 with size 3"),
        ("x[0, 0, 0] = 1", IndexError, "too many indices for tensor of dimension 2"),
        ("x[::-1]", ValueError, "step must be greater than zero"),
        ("x[0.5:]", TypeError, "slice indices must be integers"),
        ("x[1.0]", IndexError, "got float"),
        ("x[2**64]", ValueError, "64 bits"),
        ("x[[2**64]] = 1", ValueError, "64 bits"),
        ("x[[0, 2**32 + 1]] = 1", IndexError, "index 4294967297 is out of bounds"),
        ("x[np.array([2**64 - 1], np.uint64)]", IndexError, "64 bits"),
        ("x[np.array([np.nan])]", IndexError, "finite"),
        ("x[(None,) * 63]", RuntimeError, "at most 64 dims"),
        ("x[torch.zeros([1] * 64).long()]", RuntimeError, "at most 64 dims"),
        ("torch.ones([1] * 64)[([0],) * 64]", RuntimeError, "at most 63 dims can be indexed"),
        ("key = []; key += [key, key]; x[key,]", ValueError, "too many dimensions"),
        ("x[T([0]).expand(2**45)]", RuntimeError, "can't allocate memory"),
        ("x[T([0]).expand(2**59)]", RuntimeError, "can't allocate memory"),
        ("torch.take(x, T([0]), out=x.double())", RuntimeError, "out tensor to have dtype"),
        ("x.gather(0, T([[0]]).expand(2**45, 1))", RuntimeError, "can't allocate memory"),
        ("x.index_select(0, T([0]).expand(2**45))", RuntimeError, "can't allocate memory"),
        ("x[[0, 1], [0, 1, 2]] = 1", IndexError, r"shapes \[2\], \[3\]"),
        ("x[T([True, False])] = 1", IndexError, "shape of the mask"),
        ("x[0] = torch.ones(3)", RuntimeError, "expanded size"),
        ("x[[0]] = torch.ones(3)", RuntimeError, "cannot be broadcast"),
        ("x[[0]] = torch.ones(4).long()", RuntimeError, "dtypes match"),
        ("x[0] = [1, 2, 3, 4]", TypeError, "can't assign a list to a torch.FloatTensor"),
        ("x[0] = 1e40", RuntimeError, "without overflow"),
        ("x[:2] = x[1:]", RuntimeError, "single memory location"),
        ("x[[2, 1, 0]] = x", RuntimeError, "single memory location"),
        ("x.scatter_(1, T([[1, 0]]), x)", RuntimeError, "single memory location"),
        ("x[:1].expand(3, 4).index_put_((T([0]),), T(1.), True)", RuntimeError, "more than one"),
        ("x.index_select(0, T([-1]))", IndexError, "index out of range in self"),
        ("x.gather(1, T([[0, -1]]))", RuntimeError, "index -1 is out of bounds"),
        ("x.take_along_dim(T([[4]]), 1)", RuntimeError, "index 4 is out of bounds"),
        ("x.scatter_(1, T([[0, 4]]), 1)", RuntimeError, "index 4 is out of bounds"),
        ("x.scatter_(1, T([[0]]), 1, reduce='sum')", RuntimeError, "add or multiply"),
        ("x.index_add_(0, T([0, 3]), torch.ones(2, 4))", RuntimeError, "index 3 is out"),
        ("x[:0].index_add_(0, T([0]), torch.ones(1, 4))", RuntimeError, "index 0 is out"),
        ("x[0, 0].index_add_(0, T([0, 0]), T(1.))", RuntimeError, "Number of indices"),
        ("x.index_copy_(0, T([0, -1]), torch.ones(2, 4))", IndexError, "index -1 is out"),
        ("x.index_fill_(0, T([0, 3]), 1)", IndexError, "index 3 is out"),
        ("x.put_(T([0, 12]), torch.ones(2))", IndexError, "index 12 on a tensor of 12"),
        ("x.masked_fill_(x.long(), 1)", RuntimeError, "boolean masks"),
        ("x.masked_scatter_(x > 1, torch.ones(2))", RuntimeError, "Number of elements"),
    ],
)
def test_a_refusal_is_clear_and_changes_nothing(code, error, text):
    x = matrix()
    with pytest.raises(error, match=text) as caught:
        run(code, x)
    assert is_deliberate(caught.value)
    assert (x.tolist(), x._version) == (matrix().tolist(), 0)


def test_a_write_reads_overlapping_strided_values_first():
    x = torch.arange(8)
    x[2::2] = x[:-2:2]
    assert x.tolist() == [0, 1, 0, 3, 2, 5, 4, 7]
    x = torch.arange(8)
    x[[2, 4, 6, 0]] = x[::2]
    assert x.tolist() == [6, 1, 0, 3, 2, 5, 4, 7]


def test_a_write_reads_an_overlapping_index_first():
    x = torch.tensor([2, 9, 0, 9])
    x.index_add_(0, x[::2], torch.tensor([1, 1]))
    assert x.tolist() == [3, 9, 1, 9]


def test_two_tensors_on_one_numpy_array_are_read_before_the_write():
    shared = np.arange(4.0)
    torch.from_numpy(shared).index_add_(0, torch.tensor([1, 2, 3]), torch.from_numpy(shared[:3]))
    assert shared.tolist() == [0, 1, 3, 5]


def test_a_mask_may_fill_itself():
    mask = torch.tensor([True, False, True])
    mask[mask] = False
    assert not mask.any()


def test_an_index_changed_before_backward_is_noticed():
    weights, index = torch.ones(3, requires_grad=True), torch.tensor([0, 1])
    total = weights[index].sum()
    index[0] = 2
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        total.backward()


def test_scatter_with_reduce_has_no_gradient():
    result = torch.ones(2, requires_grad=True).scatter(0, torch.tensor([0]), 2, reduce="add")
    with pytest.raises(RuntimeError, match="not implemented"):
        result.sum().backward()


def test_the_unused_part_of_a_scattered_source_has_zero_gradient():
    src = torch.ones(2, 3, requires_grad=True)
    torch.zeros(2, 2).scatter(1, torch.tensor([[1, 0]]), src).backward(matrix()[1:, :2])
    assert src.grad.tolist() == [[5, 4, 0], [0, 0, 0]]


def test_product_gradient_at_zeros():
    src = torch.tensor([0.0, 2.0, 3.0, 0.0, 0.0], requires_grad=True)
    torch.ones(2).scatter_reduce(0, torch.tensor([0, 0, 0, 1, 1]), src, "prod").sum().backward()
    assert src.grad.tolist() == [6, 0, 0, 0, 0]


@pytest.fixture(scope="module", params=["contiguous", "transposed", "stepped"])
def large(request):
    """A tensor, and an array with the same values."""
    rng = np.random.default_rng(0)
    if request.param == "contiguous":
        array = rng.random(LARGE, np.float32)
    elif request.param == "transposed":
        array = rng.random(LARGE[::-1], np.float32).T
    else:
        array = rng.random((LARGE[0], 2 * LARGE[1]), np.float32)[:, 1::2]
    return torch.from_numpy(array), array


@pytest.mark.parametrize("dim", [0, 1])
def test_large_lookups(large, dim):
    (x, array), rng = large, np.random.default_rng(dim)
    index = rng.integers(0, LARGE[dim], LARGE)
    assert np.array_equal(x.gather(dim, torch.tensor(index)), np.take_along_axis(array, index, dim))
    assert np.array_equal(x.index_select(dim, torch.tensor(index[0])), array.take(index[0], dim))
    key = (slice(None),) * dim + (index[:400, :2] - LARGE[dim] // 2,)
    assert np.array_equal(x[key], array[key])
    index[-1, -1] = -1
    with pytest.raises(RuntimeError, match="index -1 is out of bounds"):
        x.gather(dim, torch.tensor(index))


def test_large_scatter_undoes_gather(large):
    x, array = large
    order = torch.tensor(array.argsort(1))
    assert np.array_equal(torch.empty_like(x).scatter_(1, order, x.gather(1, order)), array)
    assert x.scatter(1, order[:, :200], -1).eq(-1).sum(1).tolist() == [200] * len(x)


def test_large_masks(large):
    x, array = large
    assert np.array_equal(x[x > 0.5], array[array > 0.5])
    assert np.array_equal(x.masked_fill(x > 0.5, -1), np.where(array > 0.5, -1, array))
    assert np.array_equal(x.clone().masked_fill_(x[0] > 0.5, 2), np.where(array[0] > 0.5, 2, array))


@pytest.mark.parametrize(
    ("shape", "dim"), [((9, 64), 0), ((9, 33), 0), ((9, 600), 0), ((40, 9), 1), ((3, 9, 200), 1)]
)
def test_slices_are_added_in_order_at_any_width(shape, dim):
    rng = np.random.default_rng(0)
    index = rng.integers(0, 9, 700)
    values = rng.random((*shape[:dim], 700, *shape[dim + 1 :]), np.float32)
    expected = np.zeros(shape, np.float32)
    np.add.at(expected, (slice(None),) * dim + (index,), values)
    index, values = torch.tensor(index), torch.tensor(values)
    assert np.array_equal(torch.zeros(shape).index_add(dim, index, values), expected)
    table = torch.zeros(shape, requires_grad=True)
    table[(slice(None),) * dim + (index - 9,)].backward(values)
    assert np.array_equal(table.grad, expected)


def test_large_scatter_add_into_a_strided_view():
    rng = np.random.default_rng(0)
    index, values = rng.integers(0, 5, (300, 400)), rng.integers(0, 9, (300, 400))
    expected = np.zeros((300, 5), np.int64)
    np.add.at(expected, (np.arange(300)[:, None], index), values)
    base = torch.zeros(10, 300, dtype=torch.int64)
    base[1::2].T.scatter_add_(1, torch.tensor(index), torch.tensor(values))
    assert np.array_equal(base[1::2].T, expected)
    assert not base[::2].any()
