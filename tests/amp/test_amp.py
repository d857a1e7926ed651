import threading

import pytest

import tensorlite as torch
import tensorlite.nn.functional as F
from tensorlite._dispatch.client import clients
from tensorlite.utils.checkpoint import checkpoint


def product():
    return (torch.ones(2, 2) @ torch.ones(2, 2)).dtype


def test_blocks_nest_and_leave_nothing_behind():
    before = list(clients)
    with torch.autocast("cpu", torch.float16):
        assert (product(), torch.get_autocast_dtype("cpu")) == (torch.float16, torch.float16)
        with torch.autocast("cpu", enabled=False):
            assert (product(), torch.is_autocast_enabled("cpu")) == (torch.float32, False)
        with pytest.raises(RuntimeError):
            torch.ones(2, 3) @ torch.ones(2, 3)
        assert product() == torch.float16
    assert (product(), clients) == (torch.float32, before)
    assert torch.autocast("cpu")(product)() == torch.bfloat16


def test_a_block_belongs_to_its_thread():
    seen = []
    with torch.autocast("cpu"):
        thread = threading.Thread(target=lambda: seen.append(product()))
        thread.start()
        thread.join()
    assert seen == [torch.float32]


def test_float64_and_writes_keep_their_dtype():
    x = torch.full((1, 1), 1.001)
    with torch.autocast("cpu"):
        assert (x.double() @ x.double()).dtype == torch.float64
        assert torch.mm(x, x, out=torch.empty(1, 1)).item() == pytest.approx(1.002, abs=1e-5)
        assert x.addmm_(x.clone(), x.clone()).item() == pytest.approx(2.003, abs=1e-5)


@pytest.mark.parametrize("mode_is_outside", [True, False])
def test_a_mode_sees_the_users_ops_and_no_casts(mode_is_outside):
    seen, x = [], torch.ones(2, 2)

    class Names(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, func, types, args=(), kwargs=None):
            seen.append(func.__name__)
            return func(*args, **(kwargs or {}))

    outer, inner = [Names(), torch.autocast("cpu")][:: 1 if mode_is_outside else -1]
    with outer, inner:
        y = x @ x
    assert (seen, y.dtype) == (["matmul"], torch.bfloat16)


def test_a_checkpoint_runs_again_as_it_first_ran():
    w = torch.full((2, 2), 0.3, requires_grad=True)
    with torch.autocast("cpu"):
        results = [checkpoint(lambda t: (t @ t).sin(), w, use_reentrant=False), (w @ w).sin()]
    assert torch.equal(*[torch.autograd.grad(y.sum(), w)[0] for y in results])


@pytest.mark.parametrize(("cast", "dtype"), [(None, torch.bfloat16), (torch.float32,) * 2])
def test_a_custom_function_goes_back_as_it_went_forward(cast, dtype):
    seen = []

    class Same(torch.autograd.Function):
        @staticmethod
        @torch.amp.custom_fwd(device_type="cpu", cast_inputs=cast)
        def forward(ctx, x):
            seen.append(product())
            return x.clone()

        @staticmethod
        @torch.amp.custom_bwd(device_type="cpu")
        def backward(ctx, grad):
            seen.append(product())
            return grad

    with torch.autocast("cpu"):
        y = Same.apply(torch.ones((), requires_grad=True))
    y.backward()
    assert seen == [dtype, dtype]


def test_the_scaler_rescues_a_small_gradient_and_skips_an_overflow():
    def train(scale):
        w = torch.ones(1, 1, requires_grad=True)
        scaler = torch.GradScaler("cpu", init_scale=scale)
        with torch.autocast("cpu", torch.float16):
            loss = F.linear(torch.ones(1), w).float().sum() * 2**-30
        scaler.scale(loss).backward()
        scaler.step(torch.optim.SGD([w], lr=2.0**29))
        scaler.update()
        return w.item(), scaler.get_scale() / scale

    assert [train(2.0**power) for power in (0, 16, 50)] == [(1, 1), (0.5, 1), (1, 0.5)]


def test_the_scaler_refuses_calls_out_of_order():
    w = torch.ones(1, requires_grad=True)
    scaler, optimizer = torch.GradScaler("cpu"), torch.optim.SGD([w])
    with pytest.raises(AssertionError, match=r"scaler\.scale\(loss\)"):
        scaler.step(optimizer)
    scaler.scale(w.sum()).backward()
    scaler.unscale_(optimizer)
    with pytest.raises(RuntimeError, match="already been called"):
        scaler.unscale_(optimizer)
    scaler.step(optimizer)
    assert w.grad.item() == 1
    with pytest.raises(RuntimeError, match="already been called"):
        scaler.step(optimizer)
    scaler.update(8.0)
    resumed = torch.GradScaler("cpu")
    resumed.load_state_dict(scaler.state_dict())
    assert resumed.get_scale() == 8
