"""What is particular to the simulated GPU. The other tests here hold it to a real one's rules."""

import gc
import pickle
import subprocess
import sys
import threading

import numpy as np
import pytest

import tensorlite as torch
from tensorlite import cuda, nn
from tests.nn.layers import LAYERS
from tests.on_devices import layer_outline

pytestmark = pytest.mark.usefixtures("simulated")
MIB = 2**20


def test_it_says_that_it_is_simulated():
    assert "simulated" in cuda.get_device_name()
    with pytest.raises(BufferError, match="simulated"):
        np.from_dlpack(torch.ones(1).cuda())


def test_a_full_gpu_refuses_and_loses_nothing():
    gc.collect()
    cuda.simulate(cuda.memory_allocated() + 3 * MIB)
    x = torch.ones(MIB // 2).cuda()  # 2 MiB, and no more on the way
    for ask in [x.exp, x.clone, x.cpu().cuda, lambda: torch.rand_like(x)]:
        with pytest.raises(torch.OutOfMemoryError, match=r"allocate 2\.00 MiB.* 1024\.00 KiB is"):
            ask()
    assert cuda.mem_get_info()[0] == MIB
    assert (x.add_(1).sum().item(), torch.ones(1).is_cpu) == (MIB, True)


@pytest.mark.parametrize(
    ("size", "total"), [("2GiB", 2**31), ("1.5 gb", 1.5e9), (8e9, 8e9), (4096, 4096)]
)
def test_sizes(size, total):
    cuda.simulate(size)
    assert cuda.mem_get_info()[1] == total


@pytest.mark.parametrize("size", ["large", "2 GiBs", -1, 0, True, None, float("nan")])
def test_bad_sizes(size):
    with pytest.raises(ValueError, match="not a size of memory"):
        cuda.simulate(size)


def test_moving_copies():
    host = torch.zeros(2)
    moved = host.cuda()
    for copy in (moved.cpu(), torch.from_numpy(moved.numpy(force=True)), host):
        assert copy.is_cpu
        copy += 1
    assert moved.tolist() == [0, 0]


def test_results_have_the_bits_that_the_cpu_gives():
    layer, x = nn.TransformerEncoderLayer(32, 4, 64).eval(), torch.randn(300, 8, 32)
    assert layer(x).equal(layer.cuda()(x.cuda()).cpu())


def test_the_users_own_code_in_a_backward_pass_makes_tensors_where_it_asks():
    seen = []

    class Spy(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            return x.cpu()

        @staticmethod
        def backward(ctx, grad):
            seen.append(grad)
            return grad.cuda()

    x = torch.ones(2, device="cuda", dtype=torch.float16, requires_grad=True)
    middle = x.sin()
    middle.register_hook(lambda grad: seen.extend([grad, torch.ones(1), grad.cpu() * 2]))
    (grad,) = torch.autograd.grad(Spy.apply(middle).cuda().sum(), x)
    assert [t.is_cuda for t in [*seen, grad]] == [False, True, False, False, True]
    assert torch.get_rng_state().is_cpu


def test_threads_keep_their_devices_apart():
    wrong = []

    def work(device):
        x = torch.ones(64, 64, device=device)
        wrong.extend(y for y in (x @ x for _ in range(200)) if y.device.type != device)

    threads = [threading.Thread(target=work, args=[device]) for device in ("cpu", "cuda")]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert not wrong


def test_it_is_off_by_default_so_a_pickle_asks_for_it():
    pickled = pickle.dumps(torch.ones(1).cuda())
    code = f"import pickle, sys; sys.modules['cupy'] = None; pickle.loads({pickled!r})"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "torch.cuda.simulate()" in ran.stderr


def test_every_layer_keeps_its_results_gradients_and_buffers_on_the_gpu():
    for build, inputs in LAYERS:
        assert layer_outline(build, inputs, "cuda") == layer_outline(build, inputs, "cpu"), build


def test_data_parallel_moves_its_inputs_to_the_model():
    class Echo(nn.Linear):
        def forward(self, x, pair, extra):
            return super().forward(x), pair, extra

    model, x = nn.DataParallel(Echo(1, 1)), torch.ones(1)
    packed = nn.utils.rnn.pack_sequence([x])
    assert model(x, (), {})[0].is_cpu
    output, pair, extra = model.cuda()(x, (packed, [x]), extra={"mask": x, "count": 3})
    assert all(t.is_cuda for t in (output, pair[0].data, pair[1][0], extra["mask"]))
    assert (model.device_ids, extra["count"], x.is_cpu) == ([0], 3, True)
