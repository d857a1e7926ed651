"""`.npy`, `.npz`, safetensors and raw bytes."""

import io
import json

import numpy as np
import pytest
import safetensors.numpy

from tensorlite import candle
from tensorlite.candle import DType, Error, Tensor

from .support import describe, run

NUMPY_DTYPES = [
    DType.U8,
    DType.U32,
    DType.I16,
    DType.I32,
    DType.I64,
    DType.F16,
    DType.F32,
    DType.F64,
]
READERS = {"npy": Tensor.read_npy, "npz": Tensor.read_npz, "safetensors": candle.safetensors.load}


def write(kind, t, path):
    if kind == "npy":
        t.write_npy(path)
    elif kind == "npz":
        Tensor.write_npz([("a", t)], path)
    else:
        t.save_safetensors("a", path)


@pytest.mark.parametrize("dtype", NUMPY_DTYPES)
@pytest.mark.parametrize("code", ["m.t()", "s", "none"])
def test_npy_round_trips_and_numpy_reads_it(dtype, code, tmp_path):
    t, path = run(code).to_dtype(dtype), tmp_path / "no suffix"
    t.write_npy(path)
    np.testing.assert_array_equal(np.load(path), t.to_torch().numpy(), strict=True)
    assert describe(Tensor.read_npy(path)) == describe(t)


def test_npz_keeps_names_and_order(tmp_path):
    path = tmp_path / "pair.npz"
    Tensor.write_npz([("file", run("ints")), ("a", run("s"))], path)
    with np.load(path) as archive:
        assert archive["file"].tolist() == [1, 2, 3]
    assert [name for name, _ in Tensor.read_npz(path)] == ["file", "a"]
    assert describe(Tensor.read_npz_by_name(path, ["a", "file"])) == "F32 2.5; U32 [1, 2, 3]"
    with pytest.raises(Error, match=r"pair\.npz.*no array for b"):
        Tensor.read_npz_by_name(path, ["b"])


def test_numpy_s_bools_arrive_as_u8_from_a_compressed_archive(tmp_path):
    np.savez_compressed(tmp_path / "mask.npz", mask=np.array([True, False]))
    assert describe(Tensor.read_npz_by_name(tmp_path / "mask.npz", ["mask"])) == "U8 [1, 0]"


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.array([{}]), r"unrecognized descr \|O: it holds pickled objects"),
        (np.ones(2, ">f4"), "unrecognized descr >f4"),
        (np.ones(2, np.int8), r"unrecognized descr \|i1"),
        (np.ones((2, 3)).T, "fortran order not supported"),
    ],
)
def test_arrays_that_candle_cannot_read(array, cause, tmp_path):
    np.save(tmp_path / "odd.npy", array)
    with pytest.raises(Error, match=rf"odd\.npy.*{cause}"):
        Tensor.read_npy(tmp_path / "odd.npy")


def test_a_refused_write_leaves_no_file(tmp_path):
    with pytest.raises(Error, match="npy/npz error bf16 is not supported"):
        run("new([1.], BF16)").write_npy(tmp_path / "a.npy")
    with pytest.raises(Error, match="used twice"):
        Tensor.write_npz([("a", run("s"))] * 2, tmp_path / "a.npz")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("kind", READERS)
def test_a_missing_foreign_or_truncated_file_is_named(kind, tmp_path):
    path = tmp_path / "weights"
    with pytest.raises(Error, match=r"weights.*os error 2"):
        READERS[kind](path)
    with pytest.raises(Error, match=r"weights.*os error 2"):
        write(kind, run("v"), path / "inside")
    write(kind, run("v"), path)
    whole = path.read_bytes()
    for contents in (b"1,2,3\n4,5,6\n", *[whole[:length] for length in range(0, len(whole), 5)]):
        path.write_bytes(contents)
        with pytest.raises(Error, match="weights"):
            READERS[kind](path)


@pytest.mark.parametrize("kind", READERS)
def test_a_damaged_file_raises_nothing_but_error(kind, tmp_path):
    path, refused = tmp_path / "weights", 0
    write(kind, run("v"), path)
    whole = path.read_bytes()
    for position in range(len(whole)):
        path.write_bytes(whole[:position] + bytes([whole[position] ^ 0x55]) + whole[position + 1 :])
        try:
            READERS[kind](path)
        except Error:
            refused += 1
    assert refused > len(whole) // 2


@pytest.mark.parametrize("dtype", [*NUMPY_DTYPES, DType.BF16, DType.F8E4M3])
def test_safetensors_round_trips(dtype, tmp_path):
    t = run("m.t()").to_dtype(dtype)
    t.save_safetensors("weight", tmp_path / "w")
    assert describe(candle.safetensors.load(tmp_path / "w")["weight"]) == describe(t)


def test_safetensors_files_are_the_official_package_s(tmp_path):
    candle.safetensors.save({"a": run("ints"), "b": run("m[:, 1]")}, tmp_path / "w")
    arrays = safetensors.numpy.load_file(tmp_path / "w")
    assert {name: array.tolist() for name, array in arrays.items()} == {"a": [1, 2, 3], "b": [2, 5]}
    safetensors.numpy.save_file({"flags": np.array([True])}, tmp_path / "w")
    with pytest.raises(Error, match="unsupported dtype bool of 'flags'"):
        candle.safetensors.load(tmp_path / "w")


def test_write_bytes_is_little_endian_and_row_major():
    file = io.BytesIO()
    run("new([[1, 2], [3, 260]], I16).t()").write_bytes(file)
    assert file.getvalue() == b"\1\0\3\0\2\0\4\1"


@pytest.mark.parametrize(
    ("dtype", "shape", "data", "expected"),
    [
        ("U16", [2], b"\x01\x00\xff\xff", "U32 [1, 65535]"),
        # The codes 1, 8, 31 and 40, lowest bits first.
        ("F6_E2M3", [4], b"\x01\xf2\xa1", "F6E2M3 [0.125, 1.0, 7.5, -1.0]"),
        ("F6_E3M2", [2, 2], b"\x01\xf2\xa1", "F6E3M2 [[0.0625, 0.5], [28.0, -0.5]]"),
    ],
)
def test_safetensors_dtypes_that_only_candle_reads_so(dtype, shape, data, expected, tmp_path):
    header = json.dumps({"a": {"dtype": dtype, "shape": shape, "data_offsets": [0, len(data)]}})
    path = tmp_path / "file"
    path.write_bytes(len(header).to_bytes(8, "little") + header.encode() + data)
    assert describe(candle.safetensors.load(path)["a"]) == expected
