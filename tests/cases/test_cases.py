import pytest

import tensorlite
from tests.cases.cells import CASES, check_cell


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_cell_shows_what_is_expected(case):
    is_candle = case["id"].startswith("candle")
    check_cell(case, vars(tensorlite.candle) if is_candle else {"torch": tensorlite})
