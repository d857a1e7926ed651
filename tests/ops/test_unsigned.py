"""PyTorch refuses most ops on the wide unsigned dtypes. Here they compute as uint8 does."""

import re

import pytest

import tensorlite as torch
from tests.table import TABLE
from tests.table.rows import tensors_in

# A negative number, or a difference, wraps round in an unsigned dtype.
WRAPS = re.compile(r"-|diff|trapez")


def outcome(row, dtype):
    inputs = [torch.tensor(array).to(dtype) for array in row.data("uint8", "contiguous")]
    torch.manual_seed(0)
    try:
        return tensors_in(row.run(torch, inputs))
    except (RuntimeError, TypeError, ValueError, IndexError, UserWarning):
        return None


@pytest.mark.parametrize("dtype", [torch.uint16, torch.uint32, torch.uint64], ids=str)
def test_ops_agree_with_int64_where_that_gives_small_natural_numbers(dtype):
    faults, compared = [], 0
    for family, rows in TABLE.items():
        for row in rows if family not in ("sampling", "creation", "conversion", "nn") else ():
            if row.is_extra_form or "int64" not in row.dtypes or WRAPS.search(row.code):
                continue
            wanted, got = outcome(row, torch.int64), outcome(row, dtype)
            for ours, theirs in zip(got or (), wanted or (), strict=False):
                if ((theirs >= 0) & (theirs < 2**16)).all():
                    compared += 1
                    if not torch.allclose(ours.double(), theirs.double()):
                        faults.append(str(row))
    assert compared > 300
    assert not faults, "\n".join(faults)


def test_uint64_keeps_all_its_bits():
    top = torch.tensor([2**64 - 1, 2**63 + 1], dtype=torch.uint64)
    assert (top - 1).tolist() == [2**64 - 2, 2**63]
    assert top.sort().values.tolist() == [2**63 + 1, 2**64 - 1]
    with pytest.raises(RuntimeError, match="no integer dtype holds both"):
        top + torch.tensor([1, 1])
