"""Short autograd lessons must print the same text, or fail with the same words, as in PyTorch."""

import contextlib
import io

import pytest
import torch

import tensorlite
from tests.parity.compare import attempt

PRELUDE = """
x, w = torch.tensor([1., 2.], requires_grad=True), torch.tensor([3., 4.], requires_grad=True)
grad, functional = torch.autograd.grad, torch.autograd.functional
def custom(forward, backward=lambda ctx, *grads: grads[0]):
    methods = dict(forward=staticmethod(forward), backward=staticmethod(backward))
    return type("Custom", (torch.autograd.Function,), methods).apply
def watch(**tensors):
    for name, tensor in tensors.items():
        tensor.register_hook(lambda grad, name=name: print(name, grad))
"""

LESSONS = """
y = (x * x).sum(); y.backward(); y.backward()
y = (x + 2).sum(); y.backward(); y.backward(); print(x.grad)
(x * 2).backward()
x.detach().sum().backward()
(x * 2).backward(torch.ones(3))
x += 1
x[0] = 1
y = x.exp(); y += 1; y.sum().backward()
y = x * 2; z = y * y; y.add_(1); z.sum().backward()
y = x * 2; z = y * y; y[0] = 1; z.sum().backward()
y = x.view(1, 2).sum(0); z = y * y; y.detach().zero_(); z.sum().backward()
y = w.t() * x; w.detach().add_(1); y.sum().backward()
y = x * x; x.detach().add_(1); y.sum().backward()
y = x.sigmoid(); y.data.zero_(); y.sum().backward(); print(x.grad)
a, b = (x * 1).unbind(); b += 1
y = x * 1; a, b = y.unbind(); y += 1; a * 2
(x**3).sum().backward(create_graph=True); print(x.grad); print(grad(x.grad.sum(), x))
print(grad((x**3).sum(), x, create_graph=True))
grad(x.sum(), w)
print(grad(x * w, [x, w], torch.eye(2), is_grads_batched=True))
(x * w).sum().backward(inputs=[w]); print(x.grad, w.grad)
torch.autograd.backward([x * w, x.sum()], [w, None]); print(x.grad, w.grad)
y = x * 2; y.retain_grad(); y.register_hook(lambda g: g * 3); y.sum().backward(); print(y.grad)
y = x * 2; y.register_hook(lambda g: g * 3); y.mul_(w); y.sum().backward(); print(x.grad, w.grad)
y = x * 2; z = y * w; watch(x=x, w=w, y=y, z=z); (z + y).sum().backward()
watch(x=x, w=w); (x * w).sum().backward(); (w + x).sum().backward()
watch(x=x, w=w); (x.exp() + w.sin() + x).sum().backward()
x.register_hook(lambda g: g.sum()); x.sum().backward()
x.register_hook(lambda g: 3); x.sum().backward()
print(type((x * 2).grad_fn), (x * 2).grad_fn.name(), x.grad_fn)
print([(type(f).__name__, i) for f, i in (x * 2 + w).grad_fn.next_functions])
print(custom(lambda ctx, x: x)(x), custom(lambda ctx, x: (x * 2, x.long(), 3))(x))
with torch.no_grad(): print(custom(lambda ctx, x: x)(x))
print(custom(lambda ctx, x: ctx.mark_non_differentiable(x) or x)(x))
print(custom(lambda ctx, x: ctx.mark_dirty(x) or x.mul_(2))(x * 1))
print(custom(lambda ctx, x: ctx.mark_dirty(x) or x.mul_(2))((x * 1)[:1]))
custom(lambda ctx, x: ctx.mark_dirty(x) or x * 2)(x * 1)
custom(lambda c, x: (x * 2, 3, x.long(), x * 3), lambda c, *g: print(g))(x)[0].sum().backward()
custom(lambda ctx, x: ctx.save_for_backward(3) or x * 2)(x)
custom(lambda ctx, x, k: x * k)(x, 2).sum().backward()
custom(lambda ctx, x, k: x * k)(x, k=2).sum().backward(); print(x.grad)
custom(lambda ctx, x, k: x * k, lambda ctx, g: (g, None))(x, k=2).sum().backward(); print(x.grad)
custom(lambda ctx, x: x * 2, lambda ctx, g: torch.ones(3))(x).sum().backward()
custom(lambda ctx, x: x * 2, lambda ctx, g: torch.ones(3, 2))(x).sum().backward(); print(x.grad)
torch.autograd.gradcheck(custom(lambda ctx, x: x * 2), x.double())
with torch.autograd.detect_anomaly(): (x - 3).sqrt().sum().backward()
print(torch.autograd.Variable(x * 2), torch.autograd.Variable(x.data, requires_grad=True))
print(functional.jacobian(lambda a, b: (a * b, a.sum()), (x, w)))
print(functional.jacobian(torch.exp, x, create_graph=True))
print(functional.hessian(lambda a: (a**3).sum(), x), functional.hessian(torch.dot, (x, w)))
print(functional.vjp(torch.sin, x, w), functional.jvp(torch.mul, (x, w), (w, x)))
print(functional.vhp(lambda a: (a**3).sum(), x, w), functional.hvp(torch.dot, (x, w), (x, w)))
""".strip().splitlines()


def transcript(library, lesson):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        error = attempt(library, lambda: exec(PRELUDE + lesson, {"torch": library}))
    return printed.getvalue(), type(error).__name__, str(error)


@pytest.mark.parametrize("lesson", LESSONS)
def test_lesson_prints_what_pytorch_prints(lesson):
    assert transcript(tensorlite, lesson) == transcript(torch, lesson)
