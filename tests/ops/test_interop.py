import copy
import multiprocessing
import operator
import pickle
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import tensorlite as torch

COPIERS = {
    "deepcopy": copy.deepcopy,
    "pickle": lambda value: pickle.loads(pickle.dumps(value)),
    "pickle 5": lambda value: pickle.loads(pickle.dumps(value, protocol=5)),
}


@pytest.mark.parametrize("copier", COPIERS)
def test_copies_keep_layout_sharing_and_attributes(copier):
    base = torch.arange(6).to(torch.bfloat16).view(2, 3)
    base.label = "grid"
    new_base, new_column = COPIERS[copier]([base, base[:, 1]])
    assert (new_column.stride(), new_column.storage_offset()) == ((3,), 1)
    assert (new_base.dtype, new_base.label) == (torch.bfloat16, "grid")
    new_column.zero_()
    assert new_base.tolist() == [[0, 0, 2], [3, 0, 5]]
    assert base.tolist() == [[0, 1, 2], [3, 4, 5]]


def test_deepcopy_takes_the_gradient_but_no_history():
    leaf = torch.ones(2, requires_grad=True)
    (leaf * 3).sum().backward()
    twin = copy.deepcopy(leaf)
    (twin * 2).sum().backward()
    assert (leaf.grad.tolist(), twin.grad.tolist()) == ([3, 3], [5, 5])
    with pytest.raises(RuntimeError, match="graph leaves"):
        copy.deepcopy(leaf * 2)


def test_a_stored_pickle_still_opens():
    stored = pickle.loads((Path(__file__).parent / "transposed.pickle").read_bytes())
    assert (stored.tolist(), stored.stride()) == ([[0, 3], [1, 4], [2, 5]], (1, 3))
    assert (stored.dtype, stored.requires_grad) == (torch.bfloat16, True)


def test_tensors_cross_a_process_pool():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        result = pool.submit(operator.mul, torch.arange(4).view(2, 2).T, 2).result(60)
    assert result.tolist() == [[0, 4], [2, 6]]


def test_dlpack_shares_memory_both_ways():
    t = torch.zeros(2, 3)
    exported = np.from_dlpack(t.T)
    t[0, 2] = 7
    assert (exported[2, 0], exported.strides) == (7, (4, 12))

    class Foreign:
        def __dlpack__(self, **options):
            return t.numpy()[:, 1:].__dlpack__(**options)

        def __dlpack_device__(self):
            return t.numpy().__dlpack_device__()

    imported = torch.from_dlpack(Foreign())
    t[1, 1] = 5
    assert imported.tolist() == [[0, 7], [5, 0]]


@pytest.mark.parametrize(
    "write",
    [
        lambda t: t.add_(1),
        lambda t: t.view(-1).zero_(),
        lambda t: t.__setitem__(0, 5),
        lambda t: t.__setitem__(t > 0, 5),
        lambda t: t.copy_(torch.zeros(2)),
        lambda t: t.uniform_(),
        lambda t: t.storage().fill_(0),
        lambda t: t.data.mul_(2),
        lambda t: torch.neg(torch.ones(2), out=t),
    ],
)
def test_a_read_only_buffer_is_never_written(write):
    array = np.ones(2, np.float32)
    array.flags.writeable = False
    with pytest.raises(RuntimeError, match="read-only"):
        write(torch.from_numpy(array))
    assert array.tolist() == [1, 1]


def test_changing_an_exported_array_object_leaves_the_tensor_alone():
    source = np.zeros((2, 3))
    t = torch.from_numpy(source)
    t.numpy().flags.writeable = False
    assert t.add_(1).shape == (2, 3)
    assert source.sum() == 6


@pytest.mark.parametrize("combine", [operator.add, operator.mul, operator.pow, operator.lt])
def test_a_numpy_scalar_on_either_side_gives_a_tensor(combine):
    t = torch.tensor([1.0, 3.0])
    assert torch.equal(combine(np.float64(2), t), combine(2.0, t))
    assert torch.equal(combine(t, np.int64(2)), combine(t, 2))


def test_tensors_go_straight_into_other_libraries():
    from matplotlib.figure import Figure
    from pandas import DataFrame
    from sklearn.linear_model import LinearRegression

    x = torch.arange(4.0)
    (line,) = Figure().subplots().plot(x, x * 2)
    assert line.get_xydata().tolist() == [[0, 0], [1, 2], [2, 4], [3, 6]]
    assert DataFrame(x.view(2, 2)).sum().tolist() == [2, 4]
    assert LinearRegression().fit(x[:, None], x * 2).coef_ == pytest.approx([2])


def test_storage_tells_the_truth():
    t = torch.arange(6, dtype=torch.int16).view(2, 3)
    row = t[1]
    assert row.untyped_storage() is t.untyped_storage()
    assert row.data_ptr() == t.storage().data_ptr() + 3 * 2 == row.numpy().ctypes.data
    row.storage()[0] = 9
    assert t[0, 0].item() == 9
    with pytest.raises(IndexError, match="storage of size 6"):
        t.storage()[6]


def test_the_legacy_constructors_share_an_array_of_their_own_dtype():
    array = np.zeros(2, np.float32)
    shared, converted = torch.Tensor(array), torch.DoubleTensor(array)
    array += 1
    assert (shared.tolist(), converted.tolist()) == ([1, 1], [0, 0])


def test_an_array_can_be_divided_by_a_tensor():
    assert (np.ones(2) / torch.tensor([2.0, 4.0])).tolist() == [0.5, 0.25]


def test_a_dlpack_capsule_shares_memory_and_is_used_once():
    source = torch.zeros(2, 3).T
    capsule = torch.utils.dlpack.to_dlpack(source)
    torch.utils.dlpack.from_dlpack(capsule)[0] = 1
    assert source.tolist() == [[1, 1], [0, 0], [0, 0]]
    with pytest.raises(RuntimeError, match="only once"):
        torch.from_dlpack(capsule)


def test_dlpack_copies_on_request():
    source = torch.zeros(2)
    torch.from_dlpack(source, copy=True).add_(1)
    torch.from_dlpack(source.__dlpack__(copy=True)).add_(1)
    assert source.tolist() == [0, 0]
