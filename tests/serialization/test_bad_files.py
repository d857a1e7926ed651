"""A bad file gets a clear error that names it, and runs no code."""

import io
import os
import pickle
import random
import zipfile

import pytest

import tensorlite as torch
from tests.serialization.test_round_trips import FIXTURE, checkpoint, rezipped, saved


def with_pickle(pickled):
    return rezipped(FIXTURE, lambda name, old: pickled if name.endswith(".pkl") else old)


def empty_npz():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a.npy", b"")
    return file.getvalue()


@pytest.mark.parametrize(
    ("contents", "reason"),
    [
        (b"", "empty"),
        (FIXTURE.read_bytes()[:-30], "truncated"),
        (FIXTURE.read_bytes() * 2, "several archives"),
        (FIXTURE.read_bytes().replace(b"\0\0\xa0\x40", b"\0\0\xa0\x41"), "damaged"),
        (b"<!DOCTYPE html>", "not a file from torch.save"),
        (empty_npz(), "no data.pkl"),
        (pickle.dumps(0x1950A86A20F9469CFC6C, 2), "legacy"),
        (b'\x08\0\0\0\0\0\0\0{"a": 1}', "safetensors"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_foreign_and_damaged_files(contents, reason, tmp_path):
    (tmp_path / "model.pt").write_bytes(contents)
    with pytest.raises(RuntimeError, match=rf"model\.pt': .*{reason}"):
        torch.load(tmp_path / "model.pt")


def test_a_buffer_that_was_not_rewound():
    file = saved(1)
    file.read()
    with pytest.raises(RuntimeError, match=r"seek\(0\)"):
        torch.load(file)


def test_code_runs_only_if_the_file_is_trusted(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    with pytest.raises(pickle.UnpicklingError, match=r"\.mkdir.*weights_only=False"):
        torch.load(saved(MakesFolder()))
    assert not (tmp_path / "made").exists()
    torch.load(saved(MakesFolder()), weights_only=False)
    assert (tmp_path / "made").exists()


@pytest.mark.parametrize(
    "pickled",
    [
        b"c__builtin__\nbytearray\n\x8a\x06\0\0\0\0\0\1\x85R.",  # bytearray(2**40)
        b"\x8e\0\0\0\0\0\1\0\0.",  # 2**40 bytes are to follow
        b"ctorch\nfloat32\n}\x8c\x08itemsizeK\x01sb.",  # float32.itemsize = 1
        b"ctorch\nTensor\nJ\xff\xff\xff\x7f\x85R.",  # Tensor(2**31 - 1)
        b"})" + b"\x85" * 5000 + b"Ns.",  # a key that is nested 5000 deep
    ],
    ids=range(5),
)
def test_allowed_names_make_nothing_but_data(pickled):
    with pytest.raises(RuntimeError, match="corrupt"):
        torch.load(with_pickle(pickled))


@pytest.mark.parametrize(
    ("number", "reason"), [(77, "needs"), (55, "out of bounds"), (11, "out of bounds")]
)
def test_a_wrong_length_offset_or_size_is_caught(number, reason):
    def edit(name, contents):
        return contents.replace(b"K%c" % number, b"J\xff\xff\xff\x7f")

    with pytest.raises(RuntimeError, match=reason):
        torch.load(rezipped(saved(torch.zeros(77)[55:66]), edit))


def mutated(contents, rng):
    contents = bytearray(contents)
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randrange(len(contents))
        new = rng.choice([b"", b"\0", b"\xff" * 4, rng.randbytes(1), rng.randbytes(1)])
        contents[start : start + rng.choice([len(new), len(new), 1])] = new
    return bytes(contents)


def load_or_none(file):
    try:
        return torch.load(file)
    except (RuntimeError, pickle.UnpicklingError) as error:
        assert "this BytesIO" in str(error)
        return None


def test_a_mutated_archive_gives_the_right_values_or_an_error():
    rng, contents, wanted = random.Random(0), FIXTURE.read_bytes(), repr(checkpoint())
    outcomes = {repr(load_or_none(io.BytesIO(mutated(contents, rng)))) for _ in range(600)}
    assert outcomes == {wanted, "None"}


def test_a_mutated_pickle_gives_usable_values_or_an_error():
    rng = random.Random(0)
    with zipfile.ZipFile(FIXTURE) as archive:
        pickled = archive.read("archive/data.pkl")
    outcomes = {repr(load_or_none(with_pickle(mutated(pickled, rng)))) for _ in range(600)}
    assert len(outcomes) > 2
