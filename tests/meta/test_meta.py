"""The `meta` device, and `with torch.device(...)`. The texts are PyTorch 2.13's."""

import copy
import io
import pickle
import subprocess
import sys
import threading
import tracemalloc

import pytest

import tensorlite as torch
from tensorlite import nn


def ones(*shape, **options):
    return torch.ones(shape, device="meta", **options)


def test_a_model_of_billions_of_parameters_runs_in_no_memory_and_draws_nothing():
    state = torch.get_rng_state()
    tracemalloc.start()
    try:
        with torch.device("meta"):
            layer = nn.TransformerEncoderLayer(8192, 64, 32768, batch_first=True)
            model = nn.Sequential(
                nn.Embedding(50000, 8192), nn.TransformerEncoder(layer, 3), nn.Linear(8192, 50000)
            )
            ids = torch.randint(50000, (64, 4096))
            logits = model(ids)
            nn.functional.cross_entropy(logits.flatten(0, 1), ids.flatten()).backward()
            torch.optim.AdamW(model.parameters()).step()
            assert torch.arange(10**9).shape == torch.linspace(0, 1, 10**9).shape
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10**7
    assert sum(p.numel() for p in model.parameters()) == 3_235_488_592
    assert (logits.shape, logits.is_meta) == ((64, 4096, 50000), True)
    assert all(p.grad.is_meta and p.grad.shape == p.shape for p in model.parameters())
    assert torch.get_rng_state().equal(state)


@pytest.mark.parametrize("name", sorted(set(nn.init.__all__) - {"calculate_gain", "constant_"}))
def test_initialisers_draw_nothing(name):
    state, weight = torch.get_rng_state(), ones(4, 4, 4) if name == "dirac_" else ones(4, 4)
    assert getattr(nn.init, name)(weight, *[0.5] * (name == "sparse_")) is weight
    assert torch.get_rng_state().equal(state)


def test_printing():
    assert repr(ones(2, 3)) == "tensor(..., device='meta', size=(2, 3))"
    assert f"{ones()}" == "tensor(..., device='meta', size=())"
    assert repr(ones(2).long()) == "tensor(..., device='meta', size=(2,), dtype=torch.int64)"
    assert repr(ones(2).untyped_storage()) == (
        "...\n[torch.storage.UntypedStorage(device=meta) of size 8]"
    )
    with torch.device("meta"):
        assert repr(nn.Linear(1, 2).weight) == (
            "Parameter containing:\ntensor(..., device='meta', size=(2, 1), requires_grad=True)"
        )
        assert repr(torch.ones(1, device="cpu")) == "tensor([1.])"
    assert (ones(2).type(), ones(2).get_device()) == ("torch.meta.FloatTensor", -1)
    assert ones(2, 3)[1].data_ptr() == 12


@pytest.mark.parametrize(
    ("read", "error", "message"),
    [
        *[
            (read, RuntimeError, r"Tensor.item\(\) cannot be called on meta tensors")
            for read in (torch.Tensor.item, bool, float, int, lambda t: t.allclose(t))
        ],
        *[
            (read, NotImplementedError, "Cannot copy out of meta tensor; no data!")
            for read in (torch.Tensor.tolist, torch.Tensor.cpu, torch.ones(1).copy_)
        ],
        (torch.Tensor.numpy, TypeError, "can't convert meta device type tensor to numpy"),
        (torch.unique, NotImplementedError, r"unique\(\) has no rule for meta"),
        (lambda t: t[t > 0], NotImplementedError, "has no rule for meta"),
        (lambda t: t.equal(t), NotImplementedError, r"equal\(\) has no rule for meta"),
        (
            lambda t: t + torch.ones(1),
            RuntimeError,
            "device cpu is not on the expected device meta",
        ),
    ],
)
def test_reading_a_value_is_refused(read, error, message):
    with pytest.raises(error, match=message):
        read(ones(1))


def test_a_hook_cannot_read_a_gradient_either():
    weight = ones(1, requires_grad=True)
    weight.register_hook(lambda grad: grad if grad else None)
    with pytest.raises(RuntimeError, match="cannot be called on meta"):
        weight.sum().backward()


def test_a_device_block_nests_ends_and_belongs_to_its_thread():
    seen = []
    with pytest.raises(ZeroDivisionError), torch.device("meta"):
        with torch.device("cpu"):
            seen.append(torch.zeros(1))
        thread = threading.Thread(target=lambda: seen.append(torch.zeros(1)))
        thread.start()
        thread.join()
        seen += [torch.zeros(1), torch.tensor([1])]
        assert torch.get_default_device() == torch.device("meta")
        raise ZeroDivisionError
    assert [t.is_meta for t in [*seen, torch.zeros(1)]] == [False, False, True, True, False]


def models():
    def build():
        return nn.Sequential(nn.Linear(2, 3), nn.BatchNorm1d(3)).eval()

    with torch.device("meta"):
        outline = build()
    return outline, build()


def test_assigning_a_state_brings_a_model_to_life():
    outline, real = models()
    outline.load_state_dict(real.state_dict(), assign=True)
    assert outline(torch.eye(2)).equal(real(torch.eye(2)))
    assert outline[0].weight.data_ptr() == real[0].weight.data_ptr()


def test_to_empty_brings_a_model_to_life():
    outline, real = models()
    with pytest.raises(NotImplementedError, match="to_empty"):
        outline.to("cpu")
    outline.to_empty(device="cpu").load_state_dict(real.state_dict())
    assert outline(torch.eye(2)).equal(real(torch.eye(2)))
    assert all(tensor.is_meta for tensor in real.to("meta").state_dict().values())


def test_copying_a_state_to_or_from_meta_is_not_silent():
    outline, real = models()
    with pytest.warns(UserWarning, match="no-op.*assign=True"):
        outline.load_state_dict(real.state_dict())
    with pytest.raises(RuntimeError, match="Cannot copy out of meta"):
        real.load_state_dict(outline.state_dict())


def through_a_file(value, **options):
    file = io.BytesIO()
    torch.save(value, file)
    return torch.load(io.BytesIO(file.getvalue()), **options)


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t)), through_a_file]
)
def test_copies_keep_their_outline(duplicate):
    made = duplicate(ones(2, 3, dtype=torch.bfloat16).T.requires_grad_())
    assert (made.is_meta, made.requires_grad) == (True, True)
    assert (made.shape, made.stride(), made.dtype) == ((3, 2), (1, 3), torch.bfloat16)
    assert type(duplicate(nn.Parameter(ones(2)))) is nn.Parameter


def test_map_location():
    assert through_a_file(torch.ones(2), map_location="meta").is_meta
    assert through_a_file(ones(2), map_location="cpu").is_meta


def test_a_pickle_has_no_values_in_another_process_either():
    pickled = pickle.dumps(ones())
    assert b"._" not in pickled
    code = f"import pickle; bool(pickle.loads({pickled!r}))"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "cannot be called on meta" in ran.stderr


def test_the_legacy_constructor_ignores_a_device_block():
    with torch.device("meta"):
        made = [
            torch.Tensor(2, 3),
            torch.Tensor([1.0]),
            torch.ones(2, device="cpu").type(torch.Tensor),
        ]
    assert [tensor.device.type for tensor in made] == ["cpu"] * 3
