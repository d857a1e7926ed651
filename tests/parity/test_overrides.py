"""Subclasses of Tensor print and behave as in PyTorch."""

import pytest
import torch

import tensorlite
from tests.parity.compare import attempt

SETUP = """
import copy
class A(torch.Tensor): pass
class B(A): pass
class C(torch.Tensor): pass
class Quiet(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl
a, w = A([[1., 2.], [3., 4.]]), torch.ones(2, requires_grad=True)
"""
CODES = """a + 1; 2 * a; a @ w; (a * w).sum(); a.T; a[0]; a.max(1).values; a.data; a.detach();
a > 2; a + B([1.]); a + C([1.]); Quiet([1.]) + 1; Quiet([1.]) + a; torch.stack([a, a]);
list(a); a.shape; w.as_subclass(A); a.as_subclass(torch.Tensor); a.clone().add_(1);
torch.zeros_like(a); a.as_subclass(C); C(a); torch.Tensor._make_subclass(C, a);
a.new_ones(1); torch.nn.functional.relu(a); a.split(1); a.tolist(); torch.ones(2, 2).add_(a);
f'{a.sum():.1f}'; torch.nn.Parameter(w) + a; copy.copy(a); a.long()"""


@pytest.mark.parametrize("code", [code.strip() for code in CODES.split(";")])
def test_it_prints_the_same(code):
    def shown(library):
        exec(SETUP, scope := {"torch": library, "__name__": "lesson"})
        result = attempt(library, lambda: eval(code, scope))
        return type(result) if isinstance(result, Exception) else repr(result)

    assert shown(tensorlite) == shown(torch)
