"""`help` on the names that courses use most gives every argument, and an example."""

import inspect
import re
from operator import attrgetter

import pytest

import tensorlite as torch

MOST_USED = """
    Tensor.shape Tensor.to nn.Module.parameters nn.LazyLinear nn.LazyConv2d nn.LSTM
    nn.Linear tensor nn.Module cuda.is_available
    nn.Module.to nn.Module.eval device manual_seed no_grad Tensor.backward Tensor.item
    utils.data.DataLoader nn.Sequential Tensor.unsqueeze zeros optim.Optimizer.step
    optim.Optimizer.zero_grad Tensor.mean Tensor.sum Tensor.reshape arange Tensor.squeeze cat
    Tensor.device Tensor.view nn.Module.train ones optim.Adam nn.ReLU Tensor.float
    nn.CrossEntropyLoss argmax Tensor.numpy softmax nn.Parameter Tensor.cpu utils.data.Dataset
    Tensor.size nn.Embedding randn Tensor.transpose Tensor.requires_grad Tensor.tolist load
    Tensor.permute Tensor.detach nn.Module.state_dict Tensor.data Tensor.numel nn.Dropout optim.SGD
    save stack Tensor.dtype nn.Conv2d nn.Module.load_state_dict from_numpy Tensor
    nn.Module.register_buffer nn.ModuleList rand Tensor.grad Tensor.argmax nn.Flatten
    nn.functional.cross_entropy backends.mps.is_available Tensor.max tanh Tensor.T sqrt linspace
    optim.AdamW Tensor.copy_ triu nn.MaxPool2d Tensor.contiguous Tensor.masked_fill
    cuda.max_memory_allocated nn.functional.softmax nn.Tanh Tensor.zero_ max cos sin
    cuda.synchronize Tensor.pow Tensor.repeat_interleave inference_mode Tensor.flatten zeros_like
    nn.Module.apply set_printoptions sum Tensor.masked_fill_ exp log Tensor.var pow
    utils.data.random_split cuda.manual_seed Tensor.clone sigmoid as_tensor nn.functional.silu mean
    randint cuda.reset_peak_memory_stats rsqrt nn.Module.named_parameters multinomial Tensor.fill_
    nn.Module.add_module all Tensor.expand Tensor.requires_grad_ nn.Sigmoid topk Tensor.exp
    nn.BatchNorm2d nn.functional.relu empty nn.ConvTranspose2d nn.Module.buffers Tensor.element_size
    nn.MSELoss Tensor.abs allclose matmul nn.LayerNorm Tensor.long Tensor.min
    nn.Module.forward LongTensor cuda.device_count nn.init.xavier_uniform_
"""


def parameters_of(value):
    if isinstance(value, property) or value in (torch.Tensor, torch.LongTensor):
        return []
    names = inspect.signature(value).parameters
    return [name for name in names if name not in ("self", "args", "kwargs") and name[0] != "_"]


@pytest.mark.parametrize("name", MOST_USED.split())
def test_help_is_full(name):
    value = attrgetter(name)(torch)
    text, has_example, _ = inspect.getdoc(value).partition(">>>")
    assert has_example
    assert [p for p in parameters_of(value) if not re.search(rf"\b{p}\b", text)] == []


def test_no_constructor_hides_its_options():
    for owner in (torch, torch.Tensor):
        for name, value in inspect.getmembers_static(owner, inspect.isfunction):
            assert "Unpack[Options]" not in str(inspect.signature(value)), name
    assert {"dtype", "device"} <= set(inspect.signature(torch.zeros).parameters)
