"""Given a sparse tensor, every op gives the dense op's values, or says to call `to_dense()`."""

import re

import numpy as np
import pytest

import tensorlite as torch
from tests.table import TABLE
from tests.table.rows import tensors_in

# These tell sparse from dense, as in PyTorch: there too, a negative power skips what is not stored.
ABOUT_THE_LAYOUT = re.compile(r"is_sparse|is_contiguous|x\*\*-")


def outcome(row, inputs):
    torch.manual_seed(0)
    try:
        return [t.detach().to_dense() for t in tensors_in(row.run(torch, inputs))]
    except Exception as error:
        return error


def agree(a, b):
    if (a.shape, a.dtype) != (b.shape, b.dtype):
        return False
    return np.allclose(a.double().numpy(), b.double().numpy(), equal_nan=True)


@pytest.mark.parametrize("position", [0, 1])
@pytest.mark.parametrize("family", [family for family, rows in TABLE.items() if rows])
def test_no_op_misreads_a_sparse_tensor(family, position):
    faults = []
    for row in TABLE[family]:
        if len(row.shapes) <= position or ABOUT_THE_LAYOUT.search(row.code):
            continue
        dtype = "float64" if "float64" in row.dtypes else row.dtypes[-1]
        inputs = [torch.tensor(a).to(getattr(torch, dtype)) for a in row.data(dtype, "contiguous")]
        if inputs[position].numel() > 1:
            inputs[position].view(-1)[1] = 0
        mixed = [x.to_sparse() if i == position else x.clone() for i, x in enumerate(inputs)]
        dense, sparse = outcome(row, inputs), outcome(row, mixed)
        if isinstance(sparse, Exception):
            if not isinstance(dense, Exception) and "to_dense()" not in str(sparse):
                faults.append(f"{row} raised {sparse!r}")
        elif isinstance(dense, Exception):
            faults.append(f"{row} ran, but on dense tensors it raised {dense!r}")
        elif len(dense) != len(sparse) or not all(map(agree, dense, sparse)):
            faults.append(f"{row} gave other values")
    assert not faults, "\n".join(faults)
