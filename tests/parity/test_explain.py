"""Every row of the op table gives the same under `explain`. Too slow for the default run."""

import pytest

import tensorlite as torch
from tensorlite import viz
from tests.table import TABLE
from tests.table.rows import tensors_in


def outcome_of(row, dtype, variant):
    inputs = [torch.tensor(a).to(getattr(torch, dtype)) for a in row.data(dtype, variant)]
    torch.manual_seed(0)
    try:
        result = row.run(torch, row.lay_out(inputs, variant))
    except Exception as error:
        return str(error)
    return [(t.shape, t.dtype, t.requires_grad) for t in tensors_in(result)], torch.rand(1).item()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("family", [family for family, rows in TABLE.items() if rows])
def test_every_op_can_be_explained(family):
    for row in TABLE[family]:
        for case in row.cases():
            with viz.explain(pictures=False) as trace:
                traced = outcome_of(row, *case)
            assert (traced, trace._record.unlisted) == (outcome_of(row, *case), 0), str(row)
            break
