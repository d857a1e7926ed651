import pickle

import numpy as np
import pytest

from tests.building import EXAMPLES, expected_text
from tests.cases.cells import CASES
from tests.pyodide.outcomes import all_outcomes
from tests.table import ROWS

# A few roundings of each dtype: WebAssembly has its own exp and log, and no BLAS.
TOLERANCE = {"float16": 2e-3, "bfloat16": 1.6e-2, "float32": 4e-6, "float64": 1e-11}


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_example_prints_its_expected_file(in_pyodide, example):
    if "from PIL import" in example.read_text("utf-8"):
        pytest.skip("Pillow for Pyodide comes from Pyodide's own site, and neither PyPI nor npm")
    if "varmap.save(" in example.read_text("utf-8"):
        pytest.skip("saving needs the safetensors package, which is not installed in Pyodide here")
    assert in_pyodide(f"examples/{example.name}") == expected_text(example)


def test_vision_without_pillow(in_pyodide):
    assert in_pyodide("tests/pyodide/vision.py") == "torch.Size([1, 3])\nTrue True\n"


def test_cells_and_wide_integers(in_pyodide):
    assert in_pyodide("tests/pyodide/facts.py") == f"{len(CASES)} cells\n"


def test_simd_kernels(in_pyodide):
    assert in_pyodide("tests/pyodide/kernels.py") == "11 passed\n"


def agrees(there, here, dtype, slack):
    if [facts for facts, _ in there] != [facts for facts, _ in here]:
        return False
    for (facts, got), (_, wanted) in zip(there, here, strict=True):
        if not facts.removeprefix("torch.").startswith(("float", "bfloat")):
            if got != wanted:
                return False
            continue
        dtypes = (facts.split()[0].removeprefix("torch."), dtype)
        tolerance = slack * max(TOLERANCE.get(name, TOLERANCE["float64"]) for name in dtypes)
        if not np.allclose(got, wanted, tolerance, tolerance, equal_nan=True):
            return False
    return True


def test_op_table_gives_what_it_gives_on_the_host(in_pyodide, kit):
    in_pyodide("tests/pyodide/outcomes.py", "kit/outcomes.pickle")
    theirs = pickle.loads((kit / "outcomes.pickle").read_bytes())
    differing = [
        f"{row} {case}:\n  {there[case]}\n  {here[case]}"[:600]
        for row, there, here in zip(ROWS, theirs, all_outcomes(), strict=True)
        for case in here
        if not agrees(there[case], here[case], case[0], row.slack)
    ]
    if differing:
        pytest.fail(
            f"{len(differing)} differ (Pyodide, then host):\n" + "\n".join(differing), False
        )
