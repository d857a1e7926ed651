"""Strides, what shares a buffer, writes in place, and crossing to the PyTorch front end."""

import copy
import pickle

import pytest

import tensorlite as torch
from tensorlite import candle
from tensorlite.candle import DType, Error, Tensor, Var

from .support import run, share_buffer, table, values


@table(
    [
        # What is called on `cube`, then: dims, strides, offset, and whether it is a view.
        (".t()", ([2, 4, 3], [12, 1, 4], 0, True)),
        (".transpose(0, 2)", ([4, 3, 2], [1, 4, 12], 0, True)),
        (".permute((2, 0, 1))", ([4, 2, 3], [1, 12, 4], 0, True)),
        (".narrow(1, 1, 2)", ([2, 2, 4], [12, 4, 1], 4, True)),
        ("[1].reshape((6, 1, 2))", ([6, 1, 2], [2, 2, 1], 12, True)),
        ("[:, :, :2].reshape((6, 2))", ([6, 2], [2, 1], 0, False)),
        (".t().reshape((2, 4, 3))", ([2, 4, 3], [12, 3, 1], 0, False)),
        (".flatten(0, 1)", ([6, 4], [4, 1], 0, True)),
        (".flatten_to(1)", ([6, 4], [4, 1], 0, True)),
        (".flatten_from(1)", ([2, 12], [12, 1], 0, True)),
        (".t().flatten_all()", ([24], [1], 0, False)),
        ("[1, 1, 1].flatten_all()", ([1], [1], 17, True)),
        ("[1, 1, 1].flatten(3, 4)", ([1], [1], 17, True)),
        (".unsqueeze(1)", ([2, 1, 3, 4], [12, 4, 4, 1], 0, True)),
        (".t().unsqueeze(D.Minus1)", ([2, 4, 3, 1], [12, 1, 4, 1], 0, True)),
        ("[:, 2:].squeeze(1)", ([2, 4], [12, 1], 8, True)),
        ("[0, :1].broadcast_as((1, 5, 4))", ([1, 5, 4], [0, 0, 1], 0, True)),
        ("[1, 0].broadcast_left((2, 1))", ([2, 1, 4], [0, 0, 1], 12, True)),
        (".get(1)", ([3, 4], [4, 1], 12, True)),
        (".t().get(1)", ([4, 3], [3, 1], 0, False)),
        (".t().i(1)", ([4, 3], [1, 4], 12, True)),
        (".get_on_dim(2, 3)", ([2, 3], [12, 4], 3, True)),
        (".chunk(2, 1)[1]", ([2, 1, 4], [12, 4, 1], 8, True)),
        (".unfold(2, 2, 2)", ([2, 3, 2, 2], [12, 4, 2, 1], 0, True)),
        ("[1].t().copy()", ([4, 3], [1, 4], 12, False)),
        ("[1].t().contiguous()", ([4, 3], [3, 1], 0, False)),
        ("[1].contiguous()", ([3, 4], [4, 1], 12, True)),
        ("[1].force_contiguous()", ([3, 4], [4, 1], 0, False)),
        ("[1].t().exp()", ([4, 3], [3, 1], 0, False)),
        ("[1].t().add(cube[0].t())", ([4, 3], [3, 1], 0, False)),
        ("[1].t().broadcast_add(v)", ([4, 3], [3, 1], 0, False)),
        ("[1].t().ge(1)", ([4, 3], [3, 1], 0, False)),
        ("[1].t().to_dtype(F8E4M3)", ([4, 3], [3, 1], 0, False)),
        (".transpose(0, 2).sum(1)", ([4, 2], [2, 1], 0, False)),
        ("[1].sum(())", ([3, 4], [4, 1], 0, False)),
        ("[1].cumsum(0)", ([3, 4], [1, 3], 0, False)),
        ("[1].slice_scatter(cube[0, :, :1], 1, 0)", ([3, 4], [1, 3], 0, False)),
        ("[1].pad_with_zeros(1, 1, 0)", ([3, 5], [5, 1], 0, False)),
        ("[1].t().repeat((1, 2))", ([4, 6], [1, 4], 0, False)),
        ("[:, :0].force_contiguous()", ([2, 0, 4], [0, 4, 1], 0, False)),
        ("[:, :0].sum(2)", ([2, 0], [0, 1], 0, False)),
    ]
)
def test_layout(code, expected):
    source, result = run(f"cube, cube{code}")
    layout = result.layout()
    found = layout.dims(), layout.stride(), layout.start_offset(), share_buffer(source, result)
    assert found == expected


@pytest.mark.parametrize(
    "call",
    [
        "clone()", "contiguous()", "detach()", "to_dtype(F32)", "to_device(Device.Cpu)",
        "squeeze(0)", "flatten(1, 0)", "transpose(1, 1)", "narrow(0, 0, 2)", "repeat(1)",
    ],
)  # fmt: skip
def test_an_op_with_nothing_to_do_gives_the_same_tensor(call):
    assert run(f"m.{call}.id() == m.id() != m.copy().id()")


@pytest.mark.parametrize("call", ["sqrt()", "gelu()", "affine(.5, 0)", "add(none)", "powf(2)"])
def test_an_empty_tensor_comes_back_before_any_dtype_check(call):
    assert run(f"(e := none.to_dtype(U8)).{call}.id() == e.id()")


@table(
    [
        ("m", (True, False, (0, 6))),
        ("m.t()", (False, True, None)),
        ("m[1]", (True, True, (3, 6))),
        ("m[:1].t()", (True, True, (0, 3))),
        ("m[:, :0]", (False, False, None)),
        ("none", (True, False, (0, 0))),
    ]
)
def test_contiguity(code, expected):
    t = run(code)
    assert (
        t.is_contiguous(),
        t.is_fortran_contiguous(),
        t.layout().contiguous_offsets(),
    ) == expected


def test_the_buffer_can_be_inspected():
    part = run("m[:, 1:]")
    storage, layout = part.copy().storage_and_layout()
    assert storage.as_slice() == [1, 2, 3, 4, 5, 6]
    assert (len(storage), storage.dtype()) == (6, DType.F32)
    assert layout == part.layout()
    assert repr(layout) == "Layout { shape: [2, 2], stride: [3, 1], start_offset: 1 }"
    assert list(part.strided_index()) == [1, 2, 4, 5]
    assert list(part.strided_blocks()) == [(1, 2), (4, 2)]
    assert list(run("cube[1]").strided_blocks()) == [(12, 12)]
    assert list(run("m[:, :2].t()").strided_blocks()) == [(0, 1), (3, 1), (1, 1), (4, 1)]


@table(
    [
        ("m.t()[1].const_set(9)", [[1, 9, 3], [4, 9, 6]]),
        ("m[1].zero_set()", [[1, 2, 3], [0, 0, 0]]),
        ("m[0, 2].expand(4).one_set()", [[1, 2, 1], [4, 5, 6]]),
        ("m.slice_set(new([[8.], [9.]]), 1, 2)", [[1, 2, 8], [4, 5, 9]]),
        ("m[1].scatter_set(new([0, 0]), v[:2], 0)", [[1, 2, 3], [20, 5, 6]]),
        ("m[1].scatter_add_set(new([0, 0]), v[:2], 0)", [[1, 2, 3], [34, 5, 6]]),
    ]
)
def test_a_write_returns_nothing_and_reaches_the_base(code, expected):
    returned, m = run(f"{code}, m")
    assert (returned, values(m)) == (None, expected)


def test_a_write_that_fails_changes_nothing():
    t = Tensor.new([1, 2])
    with pytest.raises(Error, match="invalid index 2"):
        t.scatter_set(Tensor.new([0, 2]), Tensor.new([8, 9]), 0)
    assert values(t) == [1, 2]


def test_crossing_shares_memory_and_strides_but_no_history():
    source = torch.ones(2, 3, requires_grad=True)
    crossed = candle.from_torch(source.T)
    crossed[2].const_set(5)
    assert (crossed.stride(), crossed.track_op()) == ([1, 3], False)
    assert source.tolist() == [[1, 1, 5], [1, 1, 5]]
    back = crossed.to_torch()
    assert (back.data_ptr(), back.requires_grad) == (source.data_ptr(), False)
    back.t_().requires_grad_()
    assert crossed.dims() == [3, 2]
    assert not (crossed + 1).to_torch().requires_grad


def test_the_front_end_notices_a_write_from_the_dialect():
    x = torch.ones(2, requires_grad=True)
    loss = (x * x).sum()
    candle.from_torch(x).zero_set()
    with pytest.raises(RuntimeError, match="modified by an inplace"):
        loss.backward()


@pytest.mark.parametrize(
    "code", ["from_torch(torch.tensor([True]))", "from_torch(v)", "v.to_dtype(F4).to_torch()"]
)
def test_what_cannot_cross(code):
    with pytest.raises(Error, match=r"_torch"):
        run(code)


@pytest.mark.parametrize(
    "code",
    [
        *[f"v {sign} torch.ones(3)" for sign in ("+", "-", "*", "/", "@", "==", "<")],
        *[f"torch.ones(3) {sign} v" for sign in ("+", "-", "*", "/", "@", "==", "<")],
        "v.broadcast_add(torch.ones(3))", "v.maximum(torch.ones(3))", "v[torch.tensor([0])]",
        "Tensor.cat([v, torch.ones(3)], 0)", "new(torch.ones(3))", "torch.add(torch.ones(3), v)",
        "torch.tensor(v)",
    ],
)  # fmt: skip
def test_mixing_the_two_kinds_of_tensor_says_how_to_cross(code):
    with pytest.raises(TypeError, match="to_torch"):
        run(code)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t))])
def test_a_duplicate_of_a_variable_is_another_variable(duplicate):
    original = Var.new([1.0, 2.0])
    twin = duplicate(original)
    assert (type(twin), twin.is_variable(), values(twin)) == (Var, True, [1, 2])
    assert twin.id() != original.id()
    assert not share_buffer(twin, original)
    assert duplicate(original.device()) is candle.Device.Cpu
