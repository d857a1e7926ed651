"""A family may have one fast path, in its driver. It gives the very bits of the general path."""

import contextlib
import importlib
import warnings
from pathlib import Path

import pytest

import tensorlite as torch
from tests.table import TABLE
from tests.table.rows import WIDE, tensors_in, weighted_total

PACKAGE = Path(torch.__file__).parent
FILES = [file for file in PACKAGE.rglob("*.py") if "def fast_path(" in file.read_text("utf-8")]
DRIVERS = [importlib.import_module(f"tensorlite._ops.{file.parent.name}.driver") for file in FILES]


def test_fast_paths_are_in_drivers():
    assert {file.name for file in FILES} == {"driver.py"}


@contextlib.contextmanager
def fast_paths_off():
    with pytest.MonkeyPatch.context() as patch:
        for driver in DRIVERS:
            patch.setattr(driver, "fast_path", lambda *arguments: None)
        yield


def facts(tensor):
    """All that can be seen of a tensor. Every NaN counts as the same one."""
    dense = tensor.detach().to_dense()
    place = dense.stride(), dense.storage_offset()
    return repr(dense.tolist()), dense.dtype, dense.shape, place, type(tensor.grad_fn).__name__


def outcome(row, dtype, variant, is_tracked):
    leaves = [torch.tensor(a).to(getattr(torch, dtype)) for a in row.data(dtype, variant)]
    inputs = row.lay_out([leaf.requires_grad_(is_tracked).clone() for leaf in leaves], variant)
    torch.manual_seed(0)
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            result = row.run(torch, inputs)
            if (total := weighted_total(torch, result)) is not None:
                total.backward()
    except Exception as error:
        return repr(error)
    return list(map(facts, tensors_in([result, inputs, [leaf.grad for leaf in leaves]])))


def cases_of(row):
    """float32 in every layout, and the other dtypes as they come."""
    for dtype, variant in row.cases():
        if dtype == "float32" or (variant == "contiguous" and not row.is_extra_form):
            yield row, dtype, variant, dtype in WIDE and variant in ("transposed", "zero_dim")


@pytest.mark.parametrize("family", [family for family, rows in TABLE.items() if rows])
@pytest.mark.sweep
def test_the_op_table_gives_the_same_bits_without_them(family):
    cases = [case for row in TABLE[family] for case in cases_of(row)]
    usual = [outcome(*case) for case in cases]
    with fast_paths_off():
        general = [outcome(*case) for case in cases]
    faults = [
        f"{case[0]} {case[1:]}: {ours}, but without: {theirs}"[:700]
        for case, ours, theirs in zip(cases, usual, general, strict=True)
        if ours != theirs
    ]
    assert not faults, "\n".join(faults[:10])


def test_switching_them_off_reaches_the_general_path(monkeypatch):
    monkeypatch.setattr(torch._ops.pointwise.general, "run", lambda *arguments: "general")
    assert torch.is_tensor(torch.ones(1) + 1)
    with fast_paths_off():
        assert torch.ones(1) + 1 == "general"
