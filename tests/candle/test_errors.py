"""Every refusal, with its exact class and text."""

import importlib.util

import pytest

from tensorlite.candle import Device, Error, Panic

from .support import run, table


def shapes(op, lhs, rhs):
    return f"shape mismatch in {op}, lhs: {lhs}, rhs: {rhs}"


def dtypes(op, lhs="F32", rhs="U32"):
    return f"dtype mismatch in {op}, lhs: {lhs}, rhs: {rhs}"


def unsupported(dtype, op):
    return f"unsupported dtype {dtype} for op {op}"


def no_dim(op, dim=2, shape="[2, 3]"):
    return f"{op}: dimension index {dim} out of range for shape {shape}"


def strided(op):
    return f"{op} only supports contiguous tensors"


ARITHMETIC = ["add", "sub", "mul", "div", "maximum", "minimum"]
COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"]
SHARED_STORAGE = "cannot use slice_set when self and src share their storage"

SHAPES = [
    *[(f"m.{op}(ints)", shapes(op, [2, 3], [3])) for op in [*ARITHMETIC, "matmul", "dot"]],
    *[(f"m.{op}(ints)", shapes("cmp", [2, 3], [3])) for op in COMPARISONS],
    *[
        (f"m.broadcast_{op}(v[:2])", shapes(f"broadcast_{op}", [2, 3], [2]))
        for op in ARITHMETIC + COMPARISONS
    ],
    ("m + s", shapes("add", [2, 3], [])),
    ("m.pow(v)", shapes("mul", [3], [2, 3])),
    ("v.dot(v[:2])", shapes("mul", [3], [2])),
    ("m.mv(v[:2])", shapes("mv", [2, 3], [2])),
    ("m.matmul(m)", shapes("matmul", [2, 3], [2, 3])),
    ("none.matmul(m)", shapes("matmul", [2, 0], [2, 3])),
    ("cube.matmul(cube[:1].t())", shapes("matmul", [2, 3, 4], [1, 4, 3])),
    ("cube.broadcast_matmul(Tensor.ones((3, 4, 1), F32))", shapes("broadcast_matmul", [2], [3])),
    ("m.reshape((4, 2))", shapes("reshape", [2, 3], [4, 2])),
    ("ints.where_cond(v, m)", shapes("where_cond", [3], [2, 3])),
    ("v.embedding(ints)", shapes("embedding", [3], [3])),
    ("v.index_select(new([[0]]), 0)", shapes("index-select", [3], [1, 1])),
    ("m.gather(ints, 0)", shapes("gather", [2, 3], [3])),
    ("m.gather(new([[0], [0], [0]]), 1)", shapes("gather", [2, 3], [3, 1])),
    ("Var.from_tensor(m).set(ints)", shapes("set", [2, 3], [3])),
    ("m.scatter(ints, v, 0)", shapes("scatter (self, src)", [2, 3], [3])),
    ("m.scatter_add(ints, m, 0)", shapes("scatter (indexes, src)", [3], [2, 3])),
    ("m.index_add(ints, m.t(), 0)", shapes("index-add (self, source)", [2, 3], [3, 2])),
    ("m.index_add(ints, m, 0)", shapes("index-add (ids, source))", [3], [2, 3])),
    ("v.slice_scatter(v, 0, 1)", shapes("slice-scatter (self, src)", [3], [3])),
    ("v.broadcast_as((3, 2))", "cannot broadcast [3] to [3, 2]"),
    ("m.expand(3)", "cannot broadcast [2, 3] to [3]"),
    *[
        (
            f"Tensor.{join}([m, m, m[:, :1]], 0)",
            f"shape mismatch in cat for dim {dim}, shape for arg 1: {[*new, 2, 3]} "
            f"shape for arg 3: {[*new, 2, 1]}",
        )
        for join, dim, new in [("cat", 1, []), ("stack", 2, [1])]
    ],
    ("m.reshape(((), 4))", "cannot reshape tensor with 6 elements to ((), 4)"),
    ("Tensor.from_vec([1, 2], [0, -1])", "cannot reshape tensor of 2 elements to (0, ())"),
    *[
        (code, "Shape mismatch, got buffer of size 1 which is compatible with shape [2]")
        for code in ["Tensor.from_vec([1], 2)", "Tensor.from_raw_buffer(b'ab', I16, 2)"]
    ],
    ("m.permute([0])", "dimension mismatch in permute, tensor [2, 3], dims: [0]"),
    ("m.broadcast_matmul(v)", "only 2d matrixes are supported [2, 3] [3]"),
    ("m.broadcast_matmul(m)", "different inner dimensions in broadcast matmul [2, 3] [2, 3]"),
    ("new([[1, 2], [3, 4, 5]])", "two elements have different len 2 3"),
    ("new([[[1], [2]], [[3], []]])", "two elements have different len 1 0"),
]
DTYPES = [
    *[(f"v.{op}(ints)", dtypes(op)) for op in ARITHMETIC],
    *[(f"m.broadcast_{op}(ints)", dtypes(op)) for op in ARITHMETIC],
    ("v.lt(ints)", dtypes("cmp")),
    ("m.broadcast_eq(ints)", dtypes("cmp")),
    ("m.matmul(ints.unsqueeze(1))", dtypes("matmul")),
    ("m.t().matmul(m.to_dtype(U32))", dtypes("matmul")),
    ("Tensor.cat([v, ints], 0)", dtypes("cat")),
    ("ints.where_cond(v, ints)", dtypes("where")),
    ("v.scatter_add(ints, ints, 0)", dtypes("scatter")),
    ("v.index_add(ints, ints, 0)", dtypes("index-add")),
    ("v.slice_scatter0(ints, 0)", dtypes("slice-scatter")),
    ("v.slice_set(ints, 0, 0)", dtypes("slice-set")),
    ("Var.from_tensor(ints).set(v)", dtypes("copy_strided")),
    *[
        (f"Tensor.eye(2, {d}).{call}", unsupported(d, "matmul"))
        for d in ("I64", "BF16", "F8E4M3")
        for call in (f"matmul(Tensor.eye(2, {d}))", "cumsum(0)")
    ],
    ("ints.powf(2)", unsupported("U32", "powf")),
    ("ints.elu(1.)", unsupported("U32", "elu")),
    ("v.where_cond(v, v)", unsupported("F32", "where-cond")),
    ("Tensor.rand(0, 1, 2, U8)", unsupported("U8", "rand_uniform")),
    ("ints.randn_like(0., 1.)", unsupported("U32", "rand_normal")),
    *[(f"Tensor.zeros(2, {d})", unsupported(d, "zeros")) for d in ("F6E2M3", "F6E3M2", "F8E8M0")],
    ("Tensor.eye(2, F4)", unsupported("F4", "to_dtype")),
    ("v.to_dtype(F4).exp()", unsupported("F4", "unary")),
    ("v.to_dtype(F4) + v.to_dtype(F4)", "dtype mismatch in add, lhs: F4, rhs: F4"),
    ("v.to_dtype(F4) * 2", unsupported("F4", "map1")),
    ("v.to_dtype(F4).sum(0)", unsupported("F4", "map1")),
    ("ints.index_select(v, 0)", unsupported("U32", "index-select")),
    ("v.gather(ints.to_dtype(I32), 0)", unsupported("F32", "gather")),
    ("v.scatter(ints.to_dtype(I16), v, 0)", unsupported("F32", "scatter")),
    ("ints.scatter_add(v, ints, 0)", unsupported("U32", "scatter-add")),
    ("ints.index_add(v, ints, 0)", unsupported("U32", "index-add")),
    ("s.to_scalar(F64)", "unexpected dtype, expected: F64, got: F32"),
    ("ints.norm()", "norm not supported for integer dtypes"),
    ("DType.from_str('F32')", "cannot parse 'F32' as a dtype"),
    ("DType('bool')", "cannot parse 'bool' as a dtype"),
]
DIMS = [
    *[
        (f"m.{op}(2)", no_dim(op.removesuffix("_keepdim")))
        for stem in ("sum", "max", "min", "argmax", "argmin", "var")
        for op in (stem, f"{stem}_keepdim")
    ],
    *[(f"m.{op}(2)", no_dim(op)) for op in ("dim", "squeeze", "mean", "cumsum")],
    *[(f"m.{op}(2)", no_dim("flatten")) for op in ("flatten_from", "flatten_to")],
    *[(f"m.{op}(1, 2)", no_dim(op)) for op in ("transpose", "flatten", "chunk", "roll")],
    *[(f"m.{op}(2, 1, 1)", no_dim(op)) for op in ("narrow", "unfold", "pad_with_zeros")],
    *[(f"m.{op}(ints, 2)", no_dim(op.replace("_", "-"))) for op in ("index_select", "gather")],
    *[
        (f"m.{op}(ints, v, 2)", no_dim(op.replace("_", "-")))
        for op in ("scatter", "scatter_add", "scatter_set", "scatter_add_set", "index_add")
    ],
    *[(f"m.{op}(v, 2, 0)", no_dim(op.replace("_", "-"))) for op in ("slice_scatter", "slice_set")],
    ("m.pad_with_same(2, 1, 1)", no_dim("pad_with_same")),
    ("m.get_on_dim(2, 0)", no_dim("get_on_dim")),
    ("m.mean_keepdim(2)", no_dim("mean-keepdim")),
    ("m.log_sum_exp(2)", no_dim("log-sum-exp")),
    ("m.permute((0, 2))", no_dim("permute")),
    ("m.flip([2])", no_dim("dim")),
    ("m.unsqueeze(3)", no_dim("unsqueeze", 3)),
    ("Tensor.cat([m, m], 2)", no_dim("cat")),
    ("Tensor.stack([m, m], 3)", no_dim("stack", 3)),
    ("m.sum(-3)", no_dim("sum", -3)),
    ("m.sum(D.Minus(0))", no_dim("sum", 0)),
    ("v.dim(D.Minus2)", no_dim("dim", -2, [3])),
    ("s.sum(0)", no_dim("sum", 0, [])),
    ("m[0, :, 0]", no_dim("narrow", 1, [3])),
    ("m.slice_set(v, 0, 0)", "unexpected rank, expected: 2, got: 1 ([2, 3])"),
    ("m[0, 0, :1]", no_dim("narrow", 0, [])),
    *[
        (f"m.{op}((1, -1))", f"{op.replace('_', '-')}: duplicate dim index [1, 1] for shape [2, 3]")
        for op in ("sum", "mean", "log_sum_exp", "permute")
    ],
    ("m.to_scalar(F64)", "unexpected rank, expected: 0, got: 2 ([2, 3])"),
    ("v[:1].to_scalar()", "unexpected rank, expected: 0, got: 1 ([1])"),
    *[
        (code, "unexpected rank, expected: 2, got: 1 ([3])")
        for code in (
            "v.to_vec2()", "v.dims2()", "v.t()", "Tensor.cat([m, v], 0)", "m.slice_scatter0(v, 0)",
        )
    ],
    ("m.normalize_axis(2)", "axis 2 is too large, tensor rank 2"),
    ("m.normalize_axis(-3)", "axis -3 is too small, tensor rank 2"),
]  # fmt: skip
POSITIONS = [
    ("v.narrow(0, 4, 1)", "narrow invalid args start > dim_len: [3], dim: 0, start: 4, len:1"),
    ("v[:5]", "narrow invalid args start + len > dim_len: [3], dim: 0, start: 0, len:5"),
    ("v.get(3)", "narrow invalid args start + len > dim_len: [3], dim: 0, start: 3, len:1"),
    ("m[1, 3]", "narrow invalid args start + len > dim_len: [3], dim: 0, start: 3, len:1"),
    ("v.index_select(ints, 0)", "index-select invalid index 3 with dim size 3"),
    ("v.index_select(new([-1]), 0)", f"index-select invalid index {2**64 - 1} with dim size 3"),
    ("v.gather(new([255, 9, 4], U8), 0)", "gather invalid index 9 with dim size 3"),
    ("v.gather(new([0, -2]), 0)", f"gather invalid index {2**64 - 2} with dim size 3"),
    ("v.scatter(ints, v, 0)", "gather invalid index 3 with dim size 3"),
    ("v.scatter_add(ints, v, 0)", "gather invalid index 3 with dim size 3"),
    ("v.index_add(ints, v, 0)", "index-add invalid index 3 with dim size 3"),
    ("m[new([[0]])]", "multi-dimensional tensor indexing is not supported"),
    ("v.unfold(0, 4, 1)", "unsqueeze: maximum size for tensor at dimension 0 is 3 but size is 4"),
    ("v.slice_set(new([1., 2.]), 0, 2)", "shape mismatch on target dim, dst: 3, src: 2 + 2"),
    ("m.slice_set(new([[1.]]), 0, 0)", "shape mismatch on dim 1, 3 <> 1"),
    ("m.slice_assign([], v)", "slice-assign requires input with the same rank 2 <> 1"),
    (
        "v.slice_assign([], v)",
        "slice-assign requires input with the same rank as there are ranges 1 <> 0",
    ),
    ("v.slice_assign([slice(5, 5)], v)", "slice-assign: empty range for dim 0, 5 5"),
    ("v.slice_assign([slice(5)], v)", "slice-assign: upper bound is out of range for dim 0, 5 3"),
    (
        "v.slice_assign([slice(1, 3)], v)",
        "slice-assign: the range for dim 0 (1..3) does not match the size of src 3",
    ),
]
OTHERS = [
    *[
        (f"m.t(){use}", strided("index-select"))
        for use in (".index_select(ints, 0)", ".flip([0])", ".embedding(ints)", "[[0]]")
    ],
    ("m.t().gather(new([[0]]), 0)", strided("gather")),
    ("v.gather(new(0).expand(2), 0)", strided("gather")),
    ("v.scatter(new(0).expand(3), v, 0)", strided("scatter")),
    ("v.scatter(ints, s.expand(3), 0)", strided("scatter")),
    ("s.expand(3).scatter_set(ints, v, 0)", strided("scatter")),
    ("v.index_add(ints, s.expand(3), 0)", strided("index-add")),
    ("v.index_add(new(0).expand(3), v, 0)", strided("index-add")),
    ("v.slice_set(s.expand(3), 0, 0)", strided("slice-set")),
    *[(f"m.t().{op}(True)", strided(op)) for op in ("arg_sort_last_dim", "sort_last_dim")],
    ("Tensor.cat([], 0)", "cat expects at least one tensor"),
    ("Tensor.stack([], 0)", "stack expects at least one tensor"),
    ("Tensor.meshgrid([v], False)", "meshgrid expects at least two tensors"),
    *[(f"none.{call}", "empty tensor for reduce") for call in ("max(0)", "argmin(1)", "min_all()")],
    ("none.pad_with_same(0, 1, 0)", "cannot use pad_with_same on an empty tensor"),
    ("s.arg_sort_last_dim(True)", "empty last-dim in arg-sort"),
    ("Tensor.arange_step(0., 1., 0.)", "step cannot be zero"),
    ("v.slice_set(v[:1], 0, 1)", SHARED_STORAGE),
    ("v.scatter_set(ints, v, 0)", SHARED_STORAGE),
    ("v.scatter_add_set(ints, v, 0)", SHARED_STORAGE),
    (
        "(w := Var.from_tensor(m)).set(w.t())",
        "cannot set variable cannot set a variable to a tensor that is derived from its value",
    ),
    ("Device.Cpu.set_seed(1)", "cannot seed the CPU rng with set_seed"),
]


def refusal(code):
    with pytest.raises(Error) as raised:
        run(code)
    return raised.type, str(raised.value)


@table(SHAPES + DTYPES + DIMS + POSITIONS + OTHERS)
def test_candle_s_error(code, expected):
    assert refusal(code) == (Error, expected)


@table(
    [
        *[
            (f"ints.{op}()", "not yet implemented: no unary function for u32")
            for op in ("exp", "log", "sin", "cos", "tanh", "sqrt", "sqr", "recip", "neg")
        ],
        ("new([1, 2]).var(0)", "not yet implemented: no unary function for i64"),
        ("1 / ints", "not yet implemented: no unary function for u32"),
        ("ints / ints.zeros_like()", "attempt to divide by zero"),
        ("ints.broadcast_div(new(0, U32))", "attempt to divide by zero"),
        ("m[0, 0, :]", "index out of bounds: the len is 2 but the index is 2"),
        ("v.broadcast_left(1).argmin(0)", "attempt to divide by zero"),
        ("v.chunk(0, 0)", "attempt to divide by zero"),
        ("new([-2**63]) / new([-1])", "attempt to divide with overflow"),
        ("none.roll(1, 1)", "attempt to calculate the remainder with a divisor of zero"),
    ]
)
def test_candle_s_panic(code, expected):
    assert refusal(code) == (Panic, expected)


@table(
    [
        *[
            (code, "to_dtype")
            for code in (
                "ints / 2", "ints * 2.5", "ints - 1", "1 - ints", "ints + nan", "ints.ge(2.5)",
                "new([1], U8).clamp(0, 300)", "ints.const_set(-1)", "ints.mean(0)",
                "ints.mean_all()", "ints.gelu()", "ints.gelu_erf()", "ints.erf()", "ints.silu()",
                "ints.round_to(1)",
            )
        ],
        ("Tensor.arange(0., 300., BF16)", "wider dtype"),
        ("Tensor.arange(2.**24 - 2, 2.**24 + 4)", "wider dtype"),
        ("Tensor.arange_step(0, 255, 2, U8)", "wider dtype"),
        ("Tensor.arange(0., inf)", "finite"),
        ("Tensor.rand(1., 1., 2)", "low > high"),
        ("v.unfold(0, 1, 0)", "1 or more"),
        ("new([nan]).to_dtype(F4)", "no NaN"),
        ("Tensor.from_raw_buffer(b'abc', I16, 1)", "3 bytes"),
    ]
)  # fmt: skip
def test_what_would_be_nonsense_in_candle_says_what_to_do(code, expected):
    kind, text = refusal(code)
    assert kind is Error
    assert expected in text


@table(
    [
        *[(code, "counts from the front") for code in ("v[-1]", "v[:-1]", "v[[-1]]")],
        *[(f"v[{index}]", "an int, a slice") for index in ("None", "...", "True", "1.")],
        ("v[::2]", "no step"),
        ("v.narrow(0, -1, 1)", "not negative"),
        ("v.expand((2, -1))", "not negative"),
        ("Var.from_vec([1.], -1)", "not negative"),
        ("m.reshape(((), -1))", "one hole"),
        ("m.reshape((2., 3))", "an int"),
        ("m.max((0, 1))", "one dim"),
        ("m.sum(True)", "one dim"),
        ("m.flip(0)", "list of dims"),
        ("v.add(1.)", "candle.Tensor"),
        ("v + [1]", "a number"),
        ("v * 10**400", "too large"),
        ("v.index_select(0, ints)", "candle.Tensor"),
        ("v.to_dtype(torch.float64)", "candle.DType"),
        ("v.to_device('cpu')", "candle.Device"),
        ("v.cmp(v, '<')", "CmpOp"),
        ("v.sort_last_dim(0)", "True or False"),
        ("Tensor.cat(m, 0)", "list of tensors"),
        ("Tensor([1.])", "Tensor.new"),
        ("Tensor.from_vec([[1.]], 1)", "flat list"),
        ("new([True])", "no bool"),
        ("new(['1'])", "a number"),
        ("new([1, [2]])", "a number"),
        ("new([v, v])", "a number"),
        ("new(np.int8(1))", "int8"),
        *[(f"new({data}, U8)", "no U8 value") for data in ("256", "[-1]", "[1, 1.5, 2]", "nan")],
        ("Tensor.full(1.5, 2, I64)", "no I64 value"),
        ("-v", "neg()"),
        ("m @ m", "matmul"),
        ("v ** 2", "powf"),
        ("v < 1", "lt"),
        *[(code, "a.eq(b)") for code in ("v == v", "v != 1")],
        *[(code, "to_scalar") for code in ("bool(s)", "float(s)")],
        *[(code, "to_torch()") for code in ("np.asarray(v)", "torch.tensor(v)")],
        *[(f"Var.{call}", "Var.from_tensor") for call in ("arange(0, 3)", "eye(2, dtype=F32)")],
        *[(f"Tensor.zeros({shape}, F32)", "an int") for shape in ("(2, True)", "[2.]", "-1")],
        ("v.broadcast_lt(1.)", "candle.Tensor"),
        ("list(v)", "t.get(i)"),
        ("v.__setitem__(0, 1.)", "slice_assign"),
    ]
)
def test_what_rust_would_not_compile(code, expected):
    kind, text = refusal(code)
    assert issubclass(kind, TypeError)
    assert expected in text


@pytest.mark.skipif(importlib.util.find_spec("cupy") is not None, reason="CuPy is installed")
def test_a_missing_gpu_is_an_error_that_names_the_cause():
    with pytest.raises(Error, match="needs CuPy"):
        Device.new_cuda(0)
    assert Device.cuda_if_available(0) is Device.Cpu
