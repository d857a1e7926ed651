"""Transforms of functions: each takes a function, and gives its gradient or its batched form.

They compose, and all rest on the backward rules. `vmap` is a loop.

>>> torch.func.vmap(torch.func.grad(lambda x: x**3))(torch.tensor([1., 2.]))
tensor([ 3., 12.])
"""

from .._core.naming import export as _export
from .._core.naming import refusing as _refusing
from ._derivatives import grad, grad_and_value, hessian, jacfwd, jacrev, jvp, vjp
from ._functional_call import functional_call
from ._vmap import vmap

__all__ = [
    "functional_call", "grad", "grad_and_value", "hessian", "jacfwd", "jacrev", "jvp", "vjp",
    "vmap",
]  # fmt: skip


_export(globals())
__getattr__ = _refusing(__name__)
