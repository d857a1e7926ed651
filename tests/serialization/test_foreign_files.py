"""Files that PyTorch writes in less usual ways, and classes that the user vouches for."""

import argparse
import collections
import dataclasses
import io
import pickle
import struct
import zipfile

import numpy as np
import pytest

import tensorlite as torch
from tensorlite import serialization
from tensorlite.torch_version import TorchVersion


def saved(value):
    torch.save(value, file := io.BytesIO())
    return io.BytesIO(file.getvalue())


def holding(pickled):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("archive/data.pkl", pickled)
    return io.BytesIO(file.getvalue())


def test_load_reads_safetensors_by_suffix(tmp_path):
    torch.safetensors.save_file({"w": torch.arange(3)}, tmp_path / "w.safetensors")
    torch.save([torch.arange(2)], tmp_path / "misnamed.safetensors")
    assert torch.load(tmp_path / "w.safetensors", "cpu")["w"].tolist() == [0, 1, 2]
    assert torch.load(tmp_path / "misnamed.safetensors")[0].tolist() == [0, 1]


def test_a_file_without_checksums():
    file = saved(torch.arange(3))
    contents = file.getvalue()
    for entry in zipfile.ZipFile(file).infolist():
        contents = contents.replace(struct.pack("<I", entry.CRC), bytes(4))
    assert torch.load(io.BytesIO(contents)).tolist() == [0, 1, 2]


def test_python_2_strings():
    pickled = b"\x80\x02U\x05caf\xc3\xa9T\x01\0\0\0a\x86."
    assert torch.load(holding(pickled)) == ("café", "a")
    assert torch.load(holding(pickled), encoding="bytes") == ("café".encode(), b"a")


@pytest.mark.parametrize("weights_only", [True, False])
def test_pytorchs_version(weights_only):
    pickled = b"\x80\x02ctorch.torch_version\nTorchVersion\nX\x06\0\0\x002.13.0\x85\x81."
    version = torch.load(holding(pickled), weights_only=weights_only)
    assert (type(version), version, version > "2.9") == (TorchVersion, "2.13.0", True)
    assert type(torch.load(saved(version))) is TorchVersion


@pytest.mark.parametrize("weights_only", [True, False])
@pytest.mark.parametrize(
    ("name", "kind"),
    [
        (b"torch\nComplexFloatStorage", "complex"),
        (b"torch._utils\n_rebuild_qtensor", "quantised"),
    ],
)
def test_an_absent_kind_of_tensor_is_named(name, kind, weights_only):
    with pytest.raises(RuntimeError, match=f"lacks {kind} tensors") as caught:
        torch.load(holding(b"c" + name + b"\n."), weights_only=weights_only)
    assert "weights_only" not in str(caught.value)


def test_records_are_aligned():
    file = saved([torch.ones(size, dtype=torch.uint8) for size in (1, 7, 100)])
    for entry in zipfile.ZipFile(file).infolist():
        lengths = struct.unpack_from("<HH", file.getvalue(), entry.header_offset + 26)
        assert (entry.header_offset + 30 + sum(lengths)) % 64 == 0


@dataclasses.dataclass(slots=True)
class Config:
    width: int


def test_safe_globals():
    value = [argparse.Namespace(lr=0.1), Config(3), range(2)]
    unsafe = serialization.get_unsafe_globals_in_checkpoint(saved(value))
    assert unsafe == ["argparse.Namespace", f"{__name__}.Config", "builtins.range"]
    serialization.add_safe_globals([argparse.Namespace])
    try:
        with serialization.safe_globals([argparse.Namespace, Config, (range, "builtins.range")]):
            assert torch.load(saved(value)) == value
        assert serialization.get_safe_globals() == [argparse.Namespace]
        with pytest.raises(pickle.UnpicklingError, match=r"Config.*add_safe_globals"):
            torch.load(saved(value))
    finally:
        serialization.clear_safe_globals()


def test_a_vouched_for_layer_and_array():
    layer, array = torch.nn.Linear(2, 1), np.arange(3.0)
    for_array = [array.__reduce__()[0], np.ndarray, np.dtype]
    with serialization.safe_globals([torch.nn.Linear, *for_array]):
        assert torch.load(saved(layer)).weight.equal(layer.weight)
        with pytest.raises(pickle.UnpicklingError, match="Float64DType"):
            torch.load(saved(array))
        with serialization.safe_globals([np.dtypes.Float64DType]):
            assert torch.load(saved(array)).tolist() == [0, 1, 2]


def test_a_vouched_for_deque_and_named_result():
    value = [collections.deque([1, 2], maxlen=3), torch.tensor([1, 5]).max(0)]
    with pytest.raises(pickle.UnpicklingError, match=r"torch\.return_types\.max"):
        torch.load(saved(value[1]))
    with serialization.safe_globals([collections.deque, torch.return_types.max]):
        assert repr(torch.load(saved(value))) == repr(value)
