"""The GPU's memory, properties and events."""

import gc
import time

import pytest

import tensorlite as torch
from tensorlite import cuda, nn
from tests.cuda import stand_in

MIB = 2**20


@pytest.fixture(autouse=True)
def _counting(monkeypatch):
    monkeypatch.setattr(stand_in.pool, "is_counting", True)


@pytest.fixture
def used():
    """How many more bytes are allocated than when the test began."""
    gc.collect()
    cuda.reset_peak_memory_stats()
    before = cuda.memory_allocated()
    return lambda measure=cuda.memory_allocated: measure() - before


def test_memory_is_counted_once_until_the_last_view_goes(used):
    whole = torch.zeros(MIB, dtype=torch.uint8, device="cuda")
    views = [whole[1:], whole.detach(), whole.data, whole.view(torch.float32), whole.cuda()]
    assert used() == MIB
    small = torch.ones(3).cuda()
    assert used() == MIB + 512
    del whole, small
    assert used() == MIB
    views.clear()
    assert used() == 0
    assert used(cuda.max_memory_allocated) >= MIB + 512
    cuda.reset_peak_memory_stats()
    assert used(cuda.max_memory_allocated) == 0
    assert cuda.memory_reserved() >= cuda.memory_allocated()


def test_training_holds_weights_gradients_and_two_moments(used):
    model = nn.Linear(512, 512, bias=False).cuda()
    optimizer = torch.optim.Adam(model.parameters())
    assert used() == MIB
    loss = model(torch.ones(512, 512, device="cuda")).tanh().sum()
    assert used() == 3 * MIB + 512  # the graph keeps the input, and the result of tanh
    loss.backward()
    del loss
    optimizer.step()
    assert used() == 4 * MIB
    state = optimizer.state[model.weight]
    assert [t.device.type for t in state.values()] == ["cpu", "cuda", "cuda"]


def test_properties():
    properties, (free, total) = cuda.get_device_properties(0), cuda.mem_get_info()
    assert (properties.name, properties.total_memory) == (cuda.get_device_name(), total)
    assert (properties.major, properties.minor) == cuda.get_device_capability()
    assert 0 < free <= total - cuda.memory_allocated()
    assert f"total_memory={total // MIB}MB" in repr(properties)
    with pytest.raises(ValueError, match="Expected a cuda device"):
        cuda.memory_allocated("cpu")


def test_events_read_the_wall_clock(monkeypatch):
    start, end = cuda.Event(enable_timing=True), cuda.Event(enable_timing=True)
    with pytest.raises(ValueError, match="must be recorded"):
        start.elapsed_time(end)
    with monkeypatch.context() as patch:
        patch.setattr(time, "perf_counter", iter([1.0, 1.25]).__next__)
        start.record()
        end.record()
    end.synchronize()
    assert (start.elapsed_time(end), end.query()) == (250, True)
    with pytest.raises(ValueError, match="enable_timing=True"):
        start.elapsed_time(cuda.Event())


def test_too_large_a_tensor_is_out_of_memory():
    size = cuda.mem_get_info()[1] + MIB
    with pytest.raises(torch.OutOfMemoryError, match=r"CUDA out of memory\. Tried to allocate"):
        torch.empty(size, dtype=torch.uint8, device="cuda")
    assert cuda.OutOfMemoryError is torch.OutOfMemoryError
