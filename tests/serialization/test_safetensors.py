"""State dicts in safetensors files."""

import random

import pytest

import tensorlite as torch
from tensorlite._core import dtypes
from tensorlite.safetensors import load_file, save_file
from tests.serialization.test_bad_files import mutated

pytest.importorskip("safetensors")

STORABLE = [dtype for name, dtype in dtypes._BY_NAME.items() if not name.startswith("float6_")]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.safetensors"


@pytest.mark.parametrize("dtype", STORABLE, ids=str)
def test_round_trip(dtype, path):
    grid = torch.arange(1.0, 7).view(2, 3).to(dtype)
    tensors = {"empty": grid.T[:0], "transposed": grid.T}
    save_file(tensors, path, {"format": "pt"})
    for got, wanted in zip(load_file(path).values(), tensors.values(), strict=True):
        assert (got.dtype, got.shape, got.tolist()) == (dtype, wanted.shape, wanted.tolist())


def test_four_bit_floats_go_low_half_first(path):
    save_file({"a": torch.tensor([0.5, 6]).to(dtypes.float4_e2m1fn)}, path)
    assert path.read_bytes()[-1] == 0b0111_0001


@pytest.mark.parametrize(
    ("tensors", "reason"),
    [
        ([torch.ones(1)], "expected a dict"),
        ({"epoch": 3}, "'epoch' is int"),
        ({0: torch.ones(1)}, "name"),
        ({"a": torch.ones(4).to(dtypes.float6_e2m3fn)}, "cannot be stored"),
        ({"a": torch.ones(3).to(dtypes.float4_e2m1fn)}, "must be even"),
    ],
)
def test_refusals(tensors, reason, path):
    with pytest.raises(ValueError, match=rf"model\.safetensors.*{reason}"):
        save_file(tensors, path)
    assert not path.exists()


def test_a_mutated_file_loads_or_gets_an_error_that_names_it(path):
    save_file({"a": torch.ones(2, 3), "b": torch.tensor(True)}, path)
    rng, contents, errors = random.Random(0), path.read_bytes(), 0
    for _ in range(200):
        path.write_bytes(mutated(contents, rng))
        try:
            repr(load_file(path))
        except RuntimeError as error:
            errors += 1
            assert "model.safetensors" in str(error)
    assert 0 < errors < 200
