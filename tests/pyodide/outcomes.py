"""What each row of the op table gives, as plain data. As a script, it writes that to a file."""

import pickle
import sys
import warnings

import numpy as np

import tensorlite
from tests.table import ROWS
from tests.table.rows import WIDE, weighted_total

# Where a 32-bit default integer can show, and one case of each way to compute floats.
CASES = {
    ("bool", "contiguous"),
    ("uint8", "contiguous"),
    ("int32", "contiguous"),
    ("int64", "contiguous"),
    ("int64", "zero_dim"),
    ("bfloat16", "contiguous"),
    ("float32", "contiguous"),
    ("float32", "empty"),
    ("float32", "non_finite"),
    ("float64", "transposed"),
}


def described(result):
    """A list of (facts, values): the facts must be equal, and the values close."""
    if isinstance(result, (tuple, list)):
        return [part for item in result for part in described(item)]
    if isinstance(result, float):
        return [("float", [result])]
    if not isinstance(result, tensorlite.Tensor):
        return [(repr(result), [])]
    dense = result.detach().to_dense()
    # The stored array's type is here because an int64 tensor over int32 data reads back right.
    facts = f"{result.dtype} {tuple(result.shape)} {dense.stride()} {dense._array.dtype}"
    return [(facts, np.ravel(np.array(dense.tolist(), object)).tolist())]


def outcome(row, dtype, variant):
    tracked = dtype in WIDE and variant == "transposed"
    leaves = [
        tensorlite.tensor(array).to(getattr(tensorlite, dtype)).requires_grad_(tracked)
        for array in row.data(dtype, variant)
    ]
    inputs = row.lay_out([leaf.clone() for leaf in leaves], variant)
    tensorlite.manual_seed(0)
    try:
        result = row.run(tensorlite, inputs)
        if (total := weighted_total(tensorlite, result)) is not None:
            total.backward()
    except Exception as error:
        return [(f"raises {type(error).__name__}", [])]
    return described([result, *[leaf.grad for leaf in leaves]])


def all_outcomes():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", UserWarning)
        return [
            {case: outcome(row, *case) for case in row.cases() if case in CASES} for row in ROWS
        ]


if __name__ == "__main__":
    with open(sys.argv[1], "wb") as file:
        pickle.dump(all_outcomes(), file)
