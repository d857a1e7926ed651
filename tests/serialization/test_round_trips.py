"""What is saved comes back."""

import gzip
import io
import zipfile
from collections import OrderedDict
from pathlib import Path

import pytest

import tensorlite as torch
from tensorlite._core.dtypes import _BY_NAME as DTYPES

FIXTURE = Path(__file__).with_name("checkpoint.pt")


def checkpoint():
    """What the fixture holds."""
    grid = torch.arange(6.0).view(2, 3)
    return {
        "model": OrderedDict(weight=torch.nn.Parameter(grid), column=grid[:, 1]),
        "narrow": torch.tensor([1.5, -2], dtype=torch.bfloat16),
        "counts": torch.tensor([7], dtype=torch.uint32),
        "facts": [
            grid.shape,
            torch.int8,
            torch.device("cpu"),
            {3},
            b"\xff",
            None,
            0.1,
            (True, "é"),
        ],
    }


def saved(value, **options):
    file = io.BytesIO()
    torch.save(value, file, **options)
    file.seek(0)
    return file


def test_the_fixture_loads_and_is_what_we_still_write():
    loaded = torch.load(FIXTURE)
    assert repr(loaded) == repr(checkpoint())
    assert loaded["model"]["column"].data_ptr() == loaded["model"]["weight"].data_ptr() + 4
    with zipfile.ZipFile(FIXTURE) as old, zipfile.ZipFile(saved(checkpoint())) as new:
        assert new.namelist() == old.namelist()
        for name in old.namelist()[1:]:  # a pickle's bytes vary with Python's version
            assert new.read(name) == old.read(name)


@pytest.mark.parametrize("weights_only", [True, False])
@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
def test_protocols(protocol, weights_only):
    file = saved(checkpoint(), pickle_protocol=protocol)
    assert repr(torch.load(file, weights_only=weights_only)) == repr(checkpoint())


@pytest.mark.parametrize("dtype", DTYPES.values(), ids=str)
def test_views_of_every_dtype(dtype):
    base = torch.arange(1.0, 7).to(dtype).view(2, 3)
    views = [base, base.T, base[1, ::2], base[0].expand(2, 3), base[1, 1], base[:0].clone()]
    loaded = torch.load(saved(views))
    for got, wanted in zip(loaded, views, strict=True):
        assert (got.dtype, got.stride(), got.tolist()) == (dtype, wanted.stride(), wanted.tolist())
    loaded[0][1, 1] = 1
    assert loaded[4].item() == 1


def test_sharing_survives_another_dtype_and_a_trip_through_numpy():
    ones = torch.ones(2)
    loaded = torch.load(
        saved([ones.view(torch.int32), ones, ones.data, torch.from_numpy(ones.numpy())])
    )
    assert len({t.data_ptr() for t in loaded}) == 1
    assert (loaded[0][0].item(), loaded[1].tolist()) == (0x3F800000, [1, 1])


def test_a_result_comes_back_as_a_leaf_with_its_attributes():
    result = torch.ones(1, requires_grad=True) * 2
    result.note = "kept"
    loaded = torch.load(saved(result))
    assert (repr(loaded), loaded.note) == ("tensor([2.], requires_grad=True)", "kept")


def test_a_trusted_module_and_its_optimizer_stay_linked():
    model = torch.nn.ParameterList([torch.ones(2)])
    model, optimizer = torch.load(
        saved((model, torch.optim.SGD(model.parameters(), 0.5))), weights_only=False
    )
    model[0].sum().backward()
    optimizer.step()
    assert model[0].tolist() == [0.5, 0.5]


@pytest.mark.parametrize(("opener", "mode"), [(open, "ab"), (gzip.open, "wb")])
def test_a_file_that_cannot_go_back(opener, mode, tmp_path):
    with opener(tmp_path / "a", mode) as file:
        torch.save(checkpoint(), file)
    with opener(tmp_path / "a", "rb") as file:
        assert repr(torch.load(file)) == repr(checkpoint())


def rezipped(file, edit=lambda name, contents: contents, compression=zipfile.ZIP_STORED):
    result = io.BytesIO()
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(result, "w", compression) as new:
        for name in old.namelist():
            new.writestr(name, edit(name, old.read(name)))
    result.seek(0)
    return result


def test_a_compressed_file_from_a_big_endian_machine():
    changes = {"archive/byteorder": b"big", "archive/data/0": b"\x01\x02"}
    file = rezipped(saved(torch.zeros(1, dtype=torch.int16)), changes.get, zipfile.ZIP_DEFLATED)
    assert torch.load(file).tolist() == [0x0102]


@pytest.mark.parametrize(
    "map_location", ["cpu", torch.device("cpu"), {"mps": "cpu"}, lambda storage, saved_on: storage]
)
def test_map_location(map_location):
    file = rezipped(saved(torch.ones(1)), lambda _, contents: contents.replace(b"cpu", b"mps"))
    with pytest.raises(RuntimeError, match="map_location='cpu'"):
        torch.load(file)
    file.seek(0)
    assert torch.load(file, map_location).tolist() == [1]


def test_a_storage_keeps_its_dtype_its_part_and_what_it_shares():
    x, file = torch.arange(3.0), io.BytesIO()
    torch.save([x.untyped_storage(), x.storage(), x.storage()[1:], x], file)
    raw, whole, part, loaded = torch.load(io.BytesIO(file.getvalue()))
    assert (len(raw), whole.tolist(), part.tolist()) == (12, [0, 1, 2], [1, 2])
    assert raw.data_ptr() == whole.data_ptr() == loaded.data_ptr()
