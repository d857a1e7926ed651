"""Files go both ways between tensorlite and PyTorch."""

import collections
import io

import numpy as np
import pytest
import safetensors.torch
import torch

import tensorlite

DTYPES = [
    "bool", "uint8", "uint32", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32",
    "float64", "float8_e4m3fn", "float8_e5m2",
]  # fmt: skip
both_ways = pytest.mark.parametrize(
    ("writer", "reader"), [(tensorlite, torch), (torch, tensorlite)]
)


def carry(value, writer, reader, **options):
    file = io.BytesIO()
    writer.save(value, file)
    return reader.load(io.BytesIO(file.getvalue()), **options)


def facts(t):
    return t.double().tolist(), str(t.dtype), tuple(t.shape), t.stride(), t.storage_offset()


@both_ways
@pytest.mark.parametrize("dtype", DTYPES)
def test_views_keep_their_layout_and_their_sharing(dtype, writer, reader):
    base = writer.arange(1.0, 13).to(getattr(writer, dtype)).view(3, 4)
    views = [base, base.T, base[1:, ::2], base[0].expand(2, 4), base[2, 3], base[:0].clone()]
    loaded = carry(views, writer, reader)
    assert list(map(facts, loaded)) == list(map(facts, views))
    assert loaded[2].data_ptr() - loaded[0].data_ptr() == 4 * base.itemsize


def test_one_storage_under_two_dtypes():
    ones = tensorlite.ones(2)
    floats, bits = carry([ones, ones.view(tensorlite.int32)], tensorlite, torch)
    assert (floats.tolist(), bits.tolist()) == ([1, 1], [0x3F800000] * 2)
    assert floats.data_ptr() == bits.data_ptr()


@both_ways
def test_plain_data(writer, reader):
    tagged, weight = writer.ones(1, requires_grad=True), writer.nn.Parameter(writer.ones(1))
    tagged.note = weight.note = "kept"
    value = [
        tagged, weight, writer.nn.Parameter(writer.ones(1), False), writer.Size([2, 3]),
        writer.bfloat16, writer.device("cuda:1"), writer.strided, {1}, b"\xff", bytearray(b"a"), 1j,
        2**80, None, "é", collections.Counter([1]), collections.OrderedDict(a=(1, 2.5)),
    ]  # fmt: skip
    loaded = carry(value, writer, reader)
    assert repr(loaded) == repr(value)
    assert loaded[0].note == loaded[1].note == "kept"


def models(nn):
    return [
        nn.Sequential(
            nn.Conv2d(2, 2, 3, padding=1), nn.BatchNorm2d(2), nn.ReLU(), nn.MaxPool2d(2),
            nn.Flatten(), nn.Dropout(), nn.Linear(8, 3), nn.LayerNorm(3), nn.GELU(), nn.Softmax(1),
        ),
        nn.Sequential(nn.AvgPool2d(2), nn.AdaptiveAvgPool2d(1), nn.LeakyReLU(), nn.Tanh()),
        nn.Sequential(
            nn.Conv2d(2, 2, (2, 3), padding="same", padding_mode="reflect"), nn.ZeroPad2d(1),
            nn.Conv2d(2, 2, 3, padding=(1, 2), padding_mode="circular"), nn.ReLU6(),
        ),
        nn.Sequential(
            nn.ConvTranspose2d(2, 4, 2, 2), nn.PixelShuffle(2), nn.UpsamplingBilinear2d(3),
            nn.Conv3d(3, 2, 1), nn.ZeroPad3d(1), nn.MaxPool3d(2), nn.Flatten(), nn.GRUCell(4, 2),
        ),
        nn.Sequential(
            nn.Flatten(2),
            nn.TransformerEncoder(nn.TransformerEncoderLayer(16, 2, 8, batch_first=True), 2),
            nn.TransformerEncoderLayer(16, 2, 8, activation="gelu"),
        ),
    ]  # fmt: skip


@both_ways
def test_state_dicts_and_whole_modules(writer, reader):
    images = np.random.default_rng(0).normal(size=(3, 2, 4, 4)).astype("float32")
    for model, fresh in zip(models(writer.nn), models(reader.nn), strict=True):
        wanted = model.eval()(writer.tensor(images)).tolist()
        fresh.load_state_dict(carry(model.state_dict(), writer, reader))
        whole = carry(model, writer, reader, weights_only=False)
        assert isinstance(whole, reader.nn.Sequential)
        assert (repr(whole), list(whole.state_dict())) == (repr(model), list(model.state_dict()))
        whole.load_state_dict(fresh.state_dict())
        for copy in (fresh.eval(), whole):
            np.testing.assert_allclose(copy(reader.tensor(images)).tolist(), wanted, atol=1e-5)


@both_ways
def test_whole_recurrent_and_lazy_layers(writer, reader):
    lstm = writer.nn.LSTM(2, 3, 2, bidirectional=True)
    loaded = carry(lstm, writer, reader, weights_only=False)
    wanted = lstm(writer.ones(4, 2))[0].tolist()
    np.testing.assert_allclose(loaded(reader.ones(4, 2))[0].tolist(), wanted, atol=1e-6)
    state = carry(writer.nn.LazyLinear(2).state_dict(), writer, reader, weights_only=False)
    assert all(map(reader.nn.parameter.is_lazy, state.values()))


@both_ways
def test_other_trusted_objects(writer, reader):
    nn, one, generator = writer.nn, writer.ones(1), writer.Generator().manual_seed(5)
    value = [
        nn.ParameterList([one]), nn.ParameterDict({"a": one}), nn.DataParallel(nn.ReLU()),
        writer.eye(2).max(0),
    ]  # fmt: skip
    sampler = writer.utils.data.RandomSampler(list(range(9)), generator=generator)
    loaded, loaded_sampler = carry((value, sampler), writer, reader, weights_only=False)
    assert repr(loaded) == repr(value)
    assert loaded[2](-reader.ones(1)).item() == 0
    assert list(loaded_sampler) == list(sampler)


def test_pytorch_can_map_our_file(tmp_path):
    tensorlite.save(tensorlite.arange(99.0), tmp_path / "a.pt")
    assert (torch.load(tmp_path / "a.pt", mmap=True) + 1).tolist() == list(range(1, 100))


@pytest.mark.parametrize(
    ("value", "options", "reason"),
    [
        (torch.ones(1), {"_use_new_zipfile_serialization": False}, "legacy format"),
        (torch.ones(1, dtype=torch.complex64), {}, "tensorlite lacks complex tensors"),
        (torch.nn.MultiheadAttention(2, 1, add_zero_attn=True), {}, "add_zero_attn"),
        (torch.nn.CTCLoss(), {}, "CTCLoss, which tensorlite lacks"),
    ],
)
def test_what_we_lack_is_named(value, options, reason, tmp_path):
    torch.save(value, tmp_path / "a.pt", **options)
    with pytest.raises(RuntimeError, match=rf"a\.pt.*{reason}"):
        tensorlite.load(tmp_path / "a.pt", weights_only=False)


@both_ways
def test_safetensors(writer, reader, tmp_path):
    files = {torch: safetensors.torch, tensorlite: tensorlite.safetensors}
    saved = {name: writer.arange(1.0, 7).view(2, 3).to(getattr(writer, name)) for name in DTYPES}
    files[writer].save_file(saved, tmp_path / "a.safetensors")
    loaded = files[reader].load_file(tmp_path / "a.safetensors")
    assert {k: facts(t) for k, t in loaded.items()} == {k: facts(t) for k, t in saved.items()}


@both_ways
@pytest.mark.filterwarnings("ignore:TypedStorage is deprecated")
def test_a_bare_storage(writer, reader):
    x, one = writer.arange(3.0), writer.ones(1)
    tensor, storage, raw = carry([x, x.storage(), one.untyped_storage()], writer, reader)
    assert (storage.dtype, storage.tolist()) == (reader.float32, [0, 1, 2])
    assert storage.data_ptr() == tensor.data_ptr()
    assert (raw.dtype, raw.tolist()) == (reader.uint8, [0, 0, 128, 63])
