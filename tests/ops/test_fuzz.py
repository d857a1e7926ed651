"""Every row of the op table, spoiled: wrong types, shapes, dims and dtypes.

Whatever an op makes of that, it must return or raise an error of its own, and if it raises, its
operands must be as they were.
"""

import ast
import copy
import math
import os
import random
import warnings
import zlib
from dataclasses import replace

import numpy as np
import pytest

import tensorlite as torch
from tests.table import TABLE
from tests.table.rows import DTYPES, raised_on_purpose

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "4"))
JUNK = [
    "None", "'text'", "1.5", "float('nan')", "True", "0", "-1", "7", "-9", "2**70", "-2**70", "[]",
    "()", "[1, 'a']", "(0, 0)", "[1.5]", "(9, -9)", "{}", "object()", "np.ones(2)", "torch.float32",
    "torch.tensor(1.5)", "torch.tensor(1)", "torch.tensor([0, 9])", "torch.tensor([[-9]])",
    "torch.tensor([True])", "torch.zeros(0)", "torch.ones(5, 1, 2)", "[torch.ones(2), 3]",
]  # fmt: skip
JUNK = [ast.parse(code, mode="eval").body for code in JUNK]


def spoil_an_argument(code, rng):
    tree = ast.parse(code, mode="eval")
    slots = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            slots += [(node.args, position) for position in range(len(node.args))]
            slots += [(vars(keyword), "value") for keyword in node.keywords]
        elif isinstance(node, ast.Subscript) and isinstance(node.value, ast.Name):
            slots.append((vars(node), "slice"))
    if slots:
        container, key = rng.choice(slots)
        container[key] = copy.deepcopy(rng.choice(JUNK))
    return ast.unparse(tree)


def random_tensor(shape, dtype, rng):
    values = np.array([rng.randint(-3, 3) for _ in range(math.prod(shape))], np.int64)
    return torch.tensor(values.reshape(shape)).to(getattr(torch, dtype))


def spoiled(row, rng):
    shapes, dtypes = list(row.shapes), [rng.choice(row.dtypes)] * len(row.shapes)
    how = rng.random()
    if how < 0.6 or not shapes:
        row = replace(row, code=spoil_an_argument(row.code, rng))
    elif how < 0.85:
        shapes[rng.randrange(len(shapes))] = [rng.randint(0, 4) for _ in range(rng.randint(0, 4))]
    else:
        dtypes[rng.randrange(len(shapes))] = rng.choice([*DTYPES, "uint32"])
    return row, [random_tensor(*spec, rng) for spec in zip(shapes, dtypes, strict=True)]


def fault_in(row, inputs):
    before = [repr(tensor.tolist()) for tensor in inputs]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)
            warnings.simplefilter("ignore", SyntaxWarning)
            row.run(torch, inputs)
    except Exception as error:
        if not raised_on_purpose(error):
            return f"{error!r} leaked out"
        is_one_write = sum(name.endswith("_") for name in row.names()) <= 1
        is_one_call = isinstance(ast.parse(row.code, mode="eval").body, ast.Call)
        if is_one_write and is_one_call and [repr(t.tolist()) for t in inputs] != before:
            return f"{error!r} came after a write"
    return None


@pytest.mark.sweep
@pytest.mark.parametrize("family", [family for family, rows in TABLE.items() if rows])
def test_bad_calls_get_our_own_errors_and_change_nothing(family):
    faults = []
    for row in TABLE[family]:
        rng = random.Random(zlib.crc32(str(row).encode()))
        for _ in range(ROUNDS):
            bad_row, inputs = spoiled(row, rng)
            described = [f"{tuple(t.shape)} {t.dtype}" for t in inputs]
            if fault := fault_in(bad_row, inputs):
                faults.append(f"{bad_row.code} on {', '.join(described)}: {fault}")
    assert not faults, "\n".join(faults)
