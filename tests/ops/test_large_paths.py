"""The code for large tensors, run on small ones by turning its thresholds down."""

import contextlib
import itertools
import sys
import warnings

import numpy as np
import pytest

import tensorlite as torch
from tests.table import TABLE
from tests.table.rows import tensors_in, weighted_total

LOW = {
    "BLOCK_SIZE": 4, "SCRATCH_BLOCK_SIZE": 4, "UFUNC_BLOCK_SIZE": 4, "LINES_BLOCK_SIZE": 4,
    "_PLAIN_BLOCK_SIZE": 8, "_LEAST_SHRINKAGE": 2, "_LEAST_WIDTH": 2, "_SCRATCH_SIZE": 4,
    "SMALL": 2, "SHORT": 2, "_SMALL": 2, "_RUN_ALONG": 2, "_RUN_ACROSS": 2, "_RUN_SIZE": 4,
    "PRECISE_SIZE": 2, "_FEW": 2, "_FEW_INDEXES": 2, "_WIDE": 2, "_WIDE_SLICE": 2, "_STRETCH": 2,
    "_WORTH_PARTITIONING": 2, "_SMALL_PRODUCT": 2, "_LONGEST_RUN": 2, "_LONG_ROW": 2,
    "_SHORT_LINE": 2, "_MANY_LINES": 2, "_TILE_WIDTH": 2, "_NARROW_TILE_WIDTH": 2,
    "_FEW_TO_SORT": 2, "_MANY_ROWS": 2,
}  # fmt: skip
_ = torch.nn, torch.sparse  # their modules hold thresholds too
PLACES = [
    (module, name)
    for path, module in list(sys.modules.items())
    for name in LOW
    if path.startswith("tensorlite.") and name in vars(module)
]


@contextlib.contextmanager
def low_thresholds():
    with pytest.MonkeyPatch.context() as patch:
        for module, name in PLACES:
            # Normal numbers are made 16 at a time.
            patch.setattr(module, name, 16 if "sampling" in module.__name__ else LOW[name])
        patch.setattr(torch._kernels.blocks.split_into_blocks, "__defaults__", (4,))
        yield


def test_every_threshold_is_found():
    assert {name for _, name in PLACES} == set(LOW)


def outcome(row, dtype, variant):
    """Every result and gradient, or the class of the error."""
    is_tracked = dtype == "float64" and "out=" not in row.code
    leaves = [torch.tensor(a).to(getattr(torch, dtype)) for a in row.data(dtype, variant)]
    inputs = row.lay_out([leaf.requires_grad_(is_tracked).clone() for leaf in leaves], variant)
    torch.manual_seed(0)
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            result = row.run(torch, inputs)
            if (total := weighted_total(torch, result)) is not None:
                total.backward()
    except Exception as error:
        return type(error)
    return tensors_in([result, inputs, [leaf.grad for leaf in leaves]])


def assert_close(got, wanted, slack=1.0):
    if isinstance(wanted, type) or isinstance(got, type):
        assert got is wanted
        return
    for ours, theirs in zip(got, wanted, strict=True):
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
        margin = 16 * slack * torch.finfo(ours.dtype).eps if ours.is_floating_point() else 0
        margin = max(margin, 1e-11) if margin else 0
        np.testing.assert_allclose(ours.tolist(), theirs.tolist(), margin, margin)


@pytest.mark.parametrize("family", [family for family, rows in TABLE.items() if rows])
@pytest.mark.sweep
def test_the_op_table_gives_the_same_results(family):
    wanted_cases = {
        ("float32", "contiguous"), ("float32", "offset"), ("float32", "non_finite"),
        ("float64", "transposed"), ("int64", "expanded"), ("bfloat16", "transposed"),
    }  # fmt: skip
    cases = [(row, *case) for row in TABLE[family] for case in row.cases() if case in wanted_cases]
    usual = [outcome(*case) for case in cases]
    faults = []
    with low_thresholds():
        for case, wanted in zip(cases, usual, strict=True):
            try:
                assert_close(outcome(*case), wanted, case[0].slack)
            except AssertionError as error:
                faults.append(f"{case[0]} {case[1:]}: {error}"[:400])
    assert not faults, "\n".join(faults)


ALONG_A_DIM = """x.sum(d); x.mean(d); x.var(d); x.prod(d); x.amax(d); x.max(d); x.min(d, True);
x.argmax(d); x.argmin(d); x.argmax(); x.median(d); x.mode(d); x.kthvalue(2, d); x.topk(2, d);
x.sort(d); x.cumsum(d); x.cummax(d); x.softmax(d); x.log_softmax(d); x.logsumexp(d); x.norm(dim=d);
(x > 0).any(d); x.count_nonzero(d); x.flip(d); x.roll(1, d); torch.cat([x, x], d); x.contiguous();
x.gather(d, x.argsort(d)); x.scatter(d, x.argsort(d), x); x.scatter_add(d, x.argsort(d) // 2, x);
x.index_select(d, ids); x.index_add(d, ids, x.narrow(d, 0, 3)); x[x > 0]; x.nonzero();
x.repeat_interleave(2, d); x + x.select(d, 0).unsqueeze(d); x.half(); x.quantile(0.3, d);
torch.candle.from_torch(x).argmax(d).to_torch(); torch.candle.from_torch(x).sum(d).to_torch()"""


@pytest.mark.sweep
@pytest.mark.parametrize("code", [code.strip() for code in ALONG_A_DIM.split(";")])
def test_ranks_1_to_5_in_any_order_in_memory(code):
    rng, ids = np.random.default_rng(0), torch.tensor([1, 0, 1])
    for rank, _ in itertools.product(range(1, 6), range(2)):
        shape = rng.permutation([9, 3, 4, 3, 3][:rank])
        x = torch.tensor(rng.normal(size=shape)).permute(*rng.permutation(rank).tolist())
        for d in range(rank):
            scope = {"torch": torch, "x": x, "d": d, "ids": ids}
            wanted = tensors_in(eval(code, scope))
            with low_thresholds():
                assert_close(tensors_in(eval(code, scope)), wanted)
