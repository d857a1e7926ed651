"""`candle.nn` and the dialect's image ops beside PyTorch, where the two mean the same."""

import math
from pathlib import Path

import pytest
import torch
from torch.nn import functional

from tensorlite.candle import Tensor, Var, nn

EXPECTED = Path(__file__).parents[2] / "expected" / "candle_classifier.txt"


def test_pytorch_trains_the_classifier_to_the_same_losses():
    torch.manual_seed(0)
    radius, arms = torch.arange(1, 41).repeat(3) / 40, torch.arange(3).repeat_interleave(40)
    angle = radius * 4 + arms * (math.tau / 3)
    points = torch.stack([radius * angle.cos(), radius * angle.sin()], 1)
    weights = []
    for fan_in, fan_out in [(2, 32), (32, 3)]:
        weights.append(torch.nn.init.kaiming_normal_(torch.empty(fan_out, fan_in)))
        weights.append(torch.empty(fan_out).uniform_(-(fan_in**-0.5), fan_in**-0.5))
    optimizer, lines = torch.optim.AdamW([w.requires_grad_() for w in weights], lr=0.03), []
    for step in range(101):
        logits = functional.linear(functional.linear(points, *weights[:2]).tanh(), *weights[2:])
        loss, right = functional.cross_entropy(logits, arms), (logits.argmax(1) == arms).sum()
        lines.append(f"step {step:3}: loss {loss.item():.3f}, {right} of 120 right")
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    printed = [line for line in EXPECTED.read_text().splitlines() if line.startswith("step")]
    assert printed == lines[::20]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("x.conv2d(k, 1, 2, 1, 1)", "F.conv2d(x, k, None, 2, 1)"),
        ("x.conv2d(k[:, :2], 2, 1, 2, 2)", "F.conv2d(x, k[:, :2], None, 1, 2, 2, 2)"),
        ("x[0, :, :4].conv1d(k[0].t(), 1, 2, 1, 2)",
         "F.conv1d(x[0, :, :4], k[0].mT, None, 2, 1, 1, 2)"),
        ("x.conv_transpose2d(k, 1, 1, 2, 2)", "F.conv_transpose2d(x, k, None, 2, 1, 1, 1, 2)"),
        ("x.avg_pool2d((2, 4))", "F.avg_pool2d(x, (2, 4))"),
        ("x.max_pool2d((2, 4))", "F.max_pool2d(x, (2, 4))"),
        ("x.round().detach().add(x - x.detach()).max_pool2d(2)",
         "F.max_pool2d(x.round().detach() + (x - x.detach()), 2)"),
        ("x.upsample_nearest2d(21, 18) + x.sum_all().broadcast_as((2, 4, 21, 18))",
         "F.interpolate(x, (21, 18)) + x.sum()"),
        ("x.detach().upsample_bilinear2d(5, 9, True)",
         "F.interpolate(x.detach(), (5, 9), mode='bilinear', align_corners=True)"),
        ("x.detach().upsample_bilinear2d_with_scale(1.3, 0.6, False)",
         "F.interpolate(x.detach(), scale_factor=(1.3, 0.6), mode='bilinear')"),
        ("nn.ops.pixel_shuffle(x, 2)", "F.pixel_shuffle(x, 2)"),
        ("nn.ops.pixel_unshuffle(x[:, :, 1:], 3)", "F.pixel_unshuffle(x[:, :, 1:], 3)"),
        ("nn.ops.replication_pad2d(x, 1)", "F.pad(x, (1, 1, 1, 1), 'replicate')"),
        ("nn.ops.layer_norm_slow(x, x[0, 0, 0], x[0, 0, 1], 0.5)",
         "F.layer_norm(x, (6,), x[0, 0, 0], x[0, 0, 1], 0.5)"),
        ("nn.ops.rms_norm_slow(x, x[0, 0, 0], 0.5)", "F.rms_norm(x, (6,), x[0, 0, 0], 0.5)"),
        ("nn.loss.huber(x[0], x[1], 0.7)", "F.huber_loss(x[0], x[1], delta=0.7)"),
        ("nn.Activation.Gelu.forward(x)", "F.gelu(x)"),
        ("nn.Activation.NewGelu.forward(x)", "F.gelu(x, approximate='tanh')"),
        ("nn.Activation.Relu6.forward(x * 4.)", "F.relu6(x * 4)"),
        ("nn.Activation.Swish.forward(x)", "F.silu(x)"),
        ("nn.Activation.HardSwish.forward(x * 2.)", "F.hardswish(x * 2)"),
        ("nn.Activation.Mish.forward(x)", "F.mish(x)"),
        ("nn.Activation.Elu(2.).forward(x)", "F.elu(x, 2.)"),
        ("nn.Activation.LeakyRelu(0.2).forward(x)", "F.leaky_relu(x, 0.2)"),
        ("nn.Activation.Swiglu.forward(x)", "F.silu(x[..., :3]) * x[..., 3:]"),
    ],
)  # fmt: skip
def test_values_and_gradients_are_pytorchs(ours, theirs):
    torch.manual_seed(0)
    given = {"x": torch.randn(2, 4, 7, 6).double(), "k": torch.randn(4, 4, 3, 2).double()}
    variables = {name: Var.new(t.numpy()) for name, t in given.items()}
    got = eval(ours, {"nn": nn} | variables)
    wanted = eval(theirs, {"F": functional} | {n: t.requires_grad_() for n, t in given.items()})
    assert got.dims() == list(wanted.shape)
    assert got.flatten_all().to_vec1() == pytest.approx(wanted.flatten().tolist())
    if wanted.requires_grad:
        weights = torch.randn_like(wanted)
        wanted.backward(weights)
        grads = (got * Tensor.new(weights.numpy())).backward()
        for name, t in given.items():
            if t.grad is not None:
                grad = grads.get(variables[name]).flatten_all().to_vec1()
                assert grad == pytest.approx(t.grad.flatten().tolist(), abs=1e-7)
