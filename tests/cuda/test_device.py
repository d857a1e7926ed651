"""Moving tensors to and from `cuda`, and what may and may not mix."""

import copy
import io
import pickle
import sys

import numpy as np
import pytest

import tensorlite as torch
from tensorlite import candle, nn

GPU = torch.device("cuda:0")
MIXED = "Expected all tensors to be on the same device"


def on_gpu(data, **options):
    return torch.tensor(data, device="cuda", **options)


def test_questions_about_the_gpu():
    assert torch.cuda.is_available()
    assert (torch.cuda.device_count(), torch.cuda.current_device()) == (1, 0)
    assert torch.cuda.synchronize() is torch.cuda.empty_cache() is None
    assert torch.cuda.get_device_name()
    assert torch.cuda.get_device_capability() >= (3, 0)
    with pytest.raises(RuntimeError, match="invalid device ordinal"):
        torch.ones(1, device="cuda:1")


@pytest.mark.usefixtures("cupy")
@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "needs CuPy, which is not installed"),
        ("class cuda:\n    is_available = bool", "needs an NVIDIA GPU"),
        ("raise OSError('no libcudart')", "does not load: no libcudart"),
        ("import a_part_that_is_missing", "does not load: .*a_part_that_is_missing"),
        ("", "cannot run a kernel"),
        (
            "class cuda:\n    is_available = object\ndef ones(*_): raise OSError('no libnvrtc')",
            "cannot run a kernel: no libnvrtc.*cuda12",
        ),
    ],
)
def test_asking_for_cuda_says_what_is_missing(source, message, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "cupy", None)
    if source is not None:
        (tmp_path / "cupy.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)
        del sys.modules["cupy"]
    assert not torch.cuda.is_available()
    assert torch.cuda.device_count() == torch.cuda.memory_allocated() == 0
    assert candle.Device.cuda_if_available(0).is_cpu()
    for ask in [
        torch.ones(1).cuda,
        lambda: torch.zeros(1, device="cuda"),
        lambda: torch.cuda.FloatTensor([1]),
        lambda: nn.Linear(1, 1).to("cuda"),
        lambda: torch.set_default_device("cuda"),
        torch.cuda.synchronize,
    ]:
        with pytest.raises(RuntimeError, match=f"{message}.*--simulate-cuda"):
            ask()
    with pytest.raises(candle.Error, match=message):
        candle.Device.new_cuda(0)


def test_moving_keeps_values_and_strides_and_copies_only_when_it_must():
    host = torch.arange(6.0).view(2, 3).T
    for moved in [host.cuda(), host.to("cuda"), host.to(0), host.to(GPU), host.to(on_gpu(1.0))]:
        assert (moved.device, moved.is_cuda, moved.get_device()) == (GPU, True, 0)
        assert moved.stride() == moved.cpu().stride() == (1, 3)
        assert moved.cuda() is moved.to("cuda:0") is moved
        assert moved.cpu().equal(host)
        moved.zero_()
    assert host.sum() == 15


def test_views_share_gpu_memory():
    base = torch.zeros(2, 3, device="cuda")
    base.T[1].add_(2)
    assert base.tolist() == [[0, 2, 0], [0, 2, 0]]
    assert base[1].data_ptr() == base.data_ptr() + 12
    assert base.untyped_storage().device == GPU


def test_default_device():
    torch.set_default_device("cuda")
    made = [torch.tensor([1]), torch.randn(2), torch.arange(2), torch.Tensor(2), torch.eye(2)]
    assert {t.device for t in [*made, nn.Linear(1, 1).weight]} == {GPU}
    assert torch.ones(1, device="cpu").is_cpu
    assert torch.from_numpy(np.ones(1)).is_cpu


def test_typed_constructors():
    t = torch.cuda.LongTensor([1, 2])
    assert (t.dtype, t.device, t.type()) == (torch.int64, GPU, "torch.cuda.LongTensor")
    assert isinstance(t, torch.cuda.LongTensor)
    assert not isinstance(t, torch.LongTensor)
    assert t.type(torch.FloatTensor).is_cpu
    assert torch.ones(1).type(torch.cuda.HalfTensor).type() == "torch.cuda.HalfTensor"


def test_printing():
    assert repr(on_gpu([1, 2])) == "tensor([1, 2], device='cuda:0')"
    assert (
        repr(on_gpu([1.5], dtype=torch.float64, requires_grad=True))
        == "tensor([1.5000], device='cuda:0', dtype=torch.float64, requires_grad=True)"
    )
    assert (
        repr(torch.arange(2000, device="cuda"))
        == "tensor([   0,    1,    2,  ..., 1997, 1998, 1999], device='cuda:0')"
    )
    assert repr(torch.ones(0, 2, device="cuda")) == "tensor([], device='cuda:0', size=(0, 2))"
    assert f"{on_gpu(0.25):.1f}" == "0.2"


def test_gradients_cross_back():
    x = torch.tensor([1.0, 2.0], requires_grad=True)
    (x.cuda().square().cpu() * 3).sum().backward()
    assert x.grad.is_cpu
    assert x.grad.tolist() == [6, 12]


@pytest.mark.parametrize(
    "scaled",
    [lambda t, s: t * s, lambda t, s: s * t, lambda t, s: (t * 0).addcmul(s, t)],
)
def test_a_zero_dim_cpu_tensor_joins_and_gets_its_gradient_on_the_cpu(scaled):
    scale = torch.tensor(2.0, requires_grad=True)
    result = scaled(on_gpu([1.0, 3.0]), scale)
    assert (result.device, result.tolist()) == (GPU, [2, 6])
    (found,) = torch.autograd.grad(result.sum(), scale, retain_graph=True)
    result.sum().backward()
    assert found.is_cpu and scale.grad.is_cpu
    assert found == scale.grad == 4


def test_a_zero_dim_cpu_tensor_is_not_written_from_the_gpu():
    total, loss = torch.tensor(1.0), on_gpu(2.0)
    for write in [total.add_, total.__imul__, lambda t: torch.add(t, t, out=total)]:
        with pytest.raises(RuntimeError, match=MIXED):
            write(loss)
    assert total == 1
    assert loss.add_(total) == 3


def test_a_gradient_must_be_on_its_tensors_device():
    x = on_gpu([1.0, 2.0], requires_grad=True)
    with pytest.raises(RuntimeError, match="device"):
        (x + 1).backward(torch.ones(2))
    with pytest.raises(RuntimeError, match="device"):
        x.grad = torch.ones(2)
    assert x.grad is None


def test_indexes_may_be_on_the_cpu():
    x = on_gpu([10.0, 20.0, 30.0], requires_grad=True)
    for key in [torch.tensor([2, 0]), [2, 0], np.array([2, 0])]:
        assert (x[key].device, x[key].tolist()) == (GPU, [30, 10])
    (x[torch.tensor([2, 2])].sum() + x[torch.tensor([True, False, False])].sum()).backward()
    assert x.grad.tolist() == [1, 0, 2]
    with pytest.raises(RuntimeError, match="indices should be either on cpu"):
        torch.ones(3)[on_gpu([0, 1])]


@pytest.mark.parametrize(
    "use",
    [
        lambda x, i: x[i],
        lambda x, i: x[i, i],
        lambda x, i: x.__setitem__(i, 0),
        lambda x, i: x.index_select(0, i),
        lambda x, i: x.index_add(0, i, x),
        lambda x, i: x.gather(1, i[None]),
        lambda x, i: x.scatter(1, i[None], 0),
        lambda x, i: x.take(i),
        lambda x, i: nn.functional.embedding(i, x),
        lambda x, i: nn.functional.nll_loss(x, i),
    ],
)
def test_an_index_out_of_range_does_not_wrap(use):
    with pytest.raises((IndexError, RuntimeError), match="out of"):
        use(torch.ones(2, 2, device="cuda"), on_gpu([0, 5]))


def test_numpy_says_to_call_cpu():
    t = on_gpu([1, 2])
    for convert in (torch.Tensor.numpy, np.asarray):
        with pytest.raises(TypeError, match=r"Use Tensor\.cpu\(\)"):
            convert(t)
    assert t.numpy(force=True).tolist() == [1, 2]


def test_dlpack_shares_with_cupy(cupy):
    t = torch.zeros(2, 3, device="cuda").T
    array = cupy.from_dlpack(t)
    back = torch.from_dlpack(array)
    back[2, 1] = 7
    assert (back.device, back.stride(), t[2, 1].item()) == (GPU, (1, 3), 7)
    assert torch.asarray(array).data_ptr() == t.data_ptr()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t))])
def test_copies_stay_on_the_gpu_and_keep_sharing(duplicate):
    base = on_gpu([1, 2, 3])
    whole, tail = duplicate([base, base[1:]])
    tail.zero_()
    assert (whole.device, whole.tolist(), base.tolist()) == (GPU, [1, 0, 0], [1, 2, 3])


def saved(value):
    file = io.BytesIO()
    torch.save(value, file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("where", "devices"),
    [
        (None, ["cuda", "cpu"]),
        ("cpu", ["cpu", "cpu"]),
        (GPU, ["cuda", "cuda"]),
        ({"cuda:0": "cpu"}, ["cpu", "cpu"]),
    ],
)
def test_load_with_map_location(where, devices):
    data = saved([on_gpu([1, 2], dtype=torch.bfloat16), torch.tensor([3])])
    loaded = torch.load(io.BytesIO(data), map_location=where)
    assert [t.device.type for t in loaded] == devices
    assert [t.tolist() for t in loaded] == [[1, 2], [3]]


def test_a_gpu_checkpoint_needs_map_location_where_there_is_no_gpu(monkeypatch, cupy):
    data = saved(on_gpu([1, 2]))
    monkeypatch.setitem(sys.modules, "cupy", None)
    with pytest.raises(RuntimeError, match="map_location"):
        torch.load(io.BytesIO(data))
    assert torch.load(io.BytesIO(data), map_location="cpu").tolist() == [1, 2]


def trained(device, optimizer_name):
    torch.manual_seed(0)
    model = nn.Sequential(
        nn.Conv2d(1, 2, 3), nn.BatchNorm2d(2), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten(2),
        nn.TransformerEncoderLayer(4, 2, 8, batch_first=True), nn.Flatten(), nn.Linear(8, 3),
    ).to(device, torch.float64)  # fmt: skip
    # The keys' bias has no gradient but rounding noise, which Adam would blow up from a start at 0.
    nn.init.constant_(model[5].self_attn.in_proj_bias, 0.1)
    optimizer = getattr(torch.optim, optimizer_name)(model.parameters(), 0.01, weight_decay=0.1)
    data = torch.randn(8, 1, 6, 6).double().to(device), torch.randint(3, (8,)).to(device)
    for images, labels in torch.utils.data.DataLoader(
        torch.utils.data.TensorDataset(*data), 4, shuffle=True
    ):
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(images), labels).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.load_state_dict(torch.load(io.BytesIO(saved(optimizer.state_dict())), "cpu"))
    assert {t.device.type for t in model.state_dict().values()} == {device}
    return model.cpu().state_dict()


@pytest.mark.parametrize("optimizer", ["SGD", "Adam", "AdamW", "RMSprop", "Adagrad"])
def test_training_gives_the_weights_that_the_cpu_gives(optimizer):
    ours, reference = trained("cuda", optimizer), trained("cpu", optimizer)
    for name, weights in reference.items():
        torch.testing.assert_close(ours[name], weights)


def test_named_tensors():
    t = torch.ones(2, 3, names=("N", "C")).cuda()
    total = (t * torch.tensor(2.0)).sum("C")
    assert repr(total) == "tensor([6., 6.], device='cuda:0', names=('N',))"
    assert total.cpu().names == ("N",)
    with pytest.raises(RuntimeError, match=MIXED):
        t + torch.ones(2, 3)


def sparse_results(device, layout):
    dense = torch.tensor([[0.0, 2.0], [3.0, 4.0]], device=device, requires_grad=True)
    matrix = dense.detach().to_sparse(layout=layout).requires_grad_()
    (matrix @ dense).sum().backward()
    moved = matrix.detach().cpu().to(device)
    results = [matrix.grad, dense.grad, moved + moved, moved * 2, moved.sum(), moved.values()]
    assert {t.device.type for t in results} == {device}
    assert ("device='cuda:0'" in repr(moved)) == (device == "cuda")
    return [t.to_dense().tolist() for t in results]


@pytest.mark.parametrize("layout", [torch.sparse_coo, torch.sparse_csr])
def test_sparse_tensors(layout):
    assert sparse_results("cuda", layout) == sparse_results("cpu", layout)
    matrix = torch.eye(2).to_sparse(layout=layout)
    for mix in [
        lambda: matrix.cuda() @ torch.eye(2),
        lambda: matrix + matrix.cuda(),
        lambda: torch.eye(2) + matrix.cuda(),
    ]:
        with pytest.raises(RuntimeError, match=MIXED):
            mix()


def test_floor_division_is_exact():
    a = [1.0, -1.0, 0.0, -0.0, 5.0, -5.0, torch.inf, 1e30]
    b = [[0.1], [-0.1], [0.0], [3.0], [torch.inf], [-torch.inf]]
    for divide in (torch.floor_divide, torch.remainder):
        for dtype in (torch.float32, torch.float64):
            ours = divide(on_gpu(a, dtype=dtype), on_gpu(b, dtype=dtype))
            reference = divide(torch.tensor(a, dtype=dtype), torch.tensor(b, dtype=dtype))
            assert repr(ours.tolist()) == repr(reference.tolist())
    assert (on_gpu([1.0], dtype=torch.float64) // 0.1).item() == 9


@pytest.mark.parametrize(
    "write",
    [
        lambda x, i, values: x.index_put((i,), values),
        lambda x, i, values: x.index_put((i - 2,), values),
        lambda x, i, values: x.index_copy(0, i, values),
        lambda x, i, values: x.scatter(0, i, values),
        lambda x, i, values: x.put(i, values),
    ],
)
def test_the_last_write_to_an_element_wins(write):
    assert write(on_gpu([0, 0]), on_gpu([1, 0, 1, 0]), on_gpu([1, 2, 3, 4])).tolist() == [4, 3]


def test_the_candle_dialect():
    gpu = candle.Device.new_cuda(0)
    weights = candle.Var.new([[1.0, 2.0], [3.0, 4.0]], gpu)
    product = weights.matmul(weights.t())
    assert product.device().is_cuda()
    assert product.to_vec2() == [[5, 11], [11, 25]]
    assert "cuda:0" in str(product)
    assert "1999]" in str(candle.Tensor.arange(0, 2000).to_device(gpu))
    assert product.sum_all().backward().get(weights).to_vec2() == [[8, 12], [8, 12]]
    assert product.to_torch().device == GPU
    with GPU:
        assert candle.Tensor.zeros(2, candle.DType.F32, candle.Device.Cpu).device().is_cpu()
    with pytest.raises(candle.Error, match="device mismatch"):
        product + product.to_device(candle.Device.Cpu)


@pytest.mark.parametrize(
    "call",
    [
        lambda x, n: x.add_(n(2.0), x),
        lambda x, n: x.addcmul_(n(2.0), x, x),
        lambda x, n: x.clamp(n(2.0), 3),
        lambda x, n: x.bernoulli(n(1.0)),
        lambda x, n: x.exponential_(n(float("inf"))),
        lambda x, n: x.max(dim=n(0)).values,
        lambda x, n: torch.tensordot(x, x, n([1])),
    ],
)
@pytest.mark.parametrize(("here", "there"), [("cpu", "cuda"), ("cuda", "cpu")])
def test_a_tensor_that_stands_for_a_number_may_be_on_any_device(call, here, there):
    rows = [[1.0, 4.0], [3.0, 2.0]]
    result = call(torch.tensor(rows, device=here), lambda n: torch.tensor(n, device=there))
    assert result.device.type == here
    assert result.tolist() == call(torch.tensor(rows), torch.tensor).tolist()


def test_tensors_of_two_shapes_are_unequal_on_any_devices():
    assert not torch.equal(torch.ones(2), torch.ones((), device="cuda"))
    assert not torch.ones(2, device="cuda").equal(torch.ones(3))
    with pytest.raises(RuntimeError, match="same device"):
        torch.equal(torch.ones(2), torch.ones(2, device="cuda"))


@pytest.mark.parametrize(("input", "slope"), [(-4.0, [0.5]), ([-4.0], 0.5)])
def test_the_slope_of_prelu_may_stay_on_the_cpu_where_it_acts_as_a_number(input, slope):
    slope = torch.tensor(slope, requires_grad=True)
    result = torch.nn.functional.prelu(torch.tensor(input, device="cuda"), slope)
    result.sum().backward()
    assert (result.item(), result.is_cuda) == (-2, True)
    assert (slope.grad.item(), slope.grad.is_cuda) == (-4, False)
