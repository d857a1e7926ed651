"""Derivatives of a function, rather than of a tensor: Jacobians, Hessians and their products.

A function takes and returns a tensor or a tuple of them, and the results are nested to match.
With `create_graph` they can be differentiated again. With `strict`, an output that does not depend
on an input is an error; otherwise that derivative is zero.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

from .._autograd.modes import enable_grad
from .._core.naming import refusing
from .._core.tracebacks import entry_point
from .._ops.rearranging.cat_stack import stack
from .._tensor import Tensor
from ._derivatives import grad

__all__ = ["hessian", "hvp", "jacobian", "jvp", "vhp", "vjp"]

_Tensors: TypeAlias = Tensor | tuple[Tensor, ...]
_Blocks: TypeAlias = _Tensors | tuple[_Tensors, ...]
_Function: TypeAlias = Callable[..., _Tensors]


def _listed(tensors: _Tensors, what: str) -> tuple[Tensor, ...]:
    listed = tensors if isinstance(tensors, tuple) else (tensors,)
    for each in listed:
        if not isinstance(each, Tensor):
            raise TypeError(
                f"The {what} must be either a Tensor or a tuple of Tensors, but has a "
                f"{type(each).__name__}"
            )
    return listed


def _nested_like(model: _Tensors, tensors: Sequence[Tensor], keep_history: bool) -> _Tensors:
    finished = tuple(tensor if keep_history else tensor.detach() for tensor in tensors)
    return finished if isinstance(model, tuple) else finished[0]


def _call(func: _Function, inputs: _Tensors, create_graph: bool) -> tuple[list[Tensor], _Tensors]:
    """Run `func` on stand-ins, so that a tensor passed twice counts as two inputs."""
    sources = [
        each.view_as(each)
        if create_graph and each.requires_grad
        else each.detach().requires_grad_()
        for each in _listed(inputs, "inputs")
    ]
    return sources, func(*sources)


def _vectors(v: _Tensors | None, like: Sequence[Tensor]) -> Sequence[Tensor]:
    if v is None:
        if len(like) != 1 or like[0].numel() != 1:
            raise RuntimeError("The vector v can only be None where it would have a single element")
        return [like[0].new_ones(like[0].shape)]
    given, wanted = ([list(each.shape) for each in group] for group in (_listed(v, "v"), like))
    if given != wanted:
        raise RuntimeError(f"v has invalid size: should be {wanted} but got {given}.")
    return _listed(v, "v")


def _pull_back(
    outputs: Sequence[Tensor],
    vectors: Sequence[Tensor],
    sources: Sequence[Tensor],
    create_graph: bool,
    strict: bool,
) -> list[Tensor]:
    """`vectors` times the Jacobian of `outputs`, for each source."""
    tracked = [position for position, output in enumerate(outputs) if output.requires_grad]
    roots, seeds = [outputs[i] for i in tracked], [vectors[i] for i in tracked]
    grads = grad(roots, sources, seeds, True, create_graph, allow_unused=True)
    if strict and (len(tracked) < len(outputs) or any(each is None for each in grads)):
        raise RuntimeError(
            "An output of the user-provided function is independent of an input. This is not "
            "allowed in strict mode."
        )
    return [s.new_zeros(s.shape) if g is None else g for s, g in zip(sources, grads, strict=True)]


def _gradient_of(func: _Function, strict: bool, results: list[Tensor]) -> _Function:
    """The function that gives the gradient of `func`. It notes what `func` gave in `results`."""

    def gradient(*sources: Tensor) -> _Tensors:
        result = func(*sources)
        if not isinstance(result, Tensor) or result.numel() != 1:
            raise RuntimeError("The function must return a Tensor with a single element")
        results.append(result)
        return tuple(_pull_back([result], _vectors(None, [result]), sources, True, strict))

    return gradient


@enable_grad
def vjp(
    func: _Function,
    inputs: _Tensors,
    v: _Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[_Tensors, _Tensors]:
    """`func(*inputs)`, and `v` times its Jacobian."""
    sources, returned = _call(func, inputs, create_graph)
    outputs = _listed(returned, "outputs")
    products = _pull_back(outputs, _vectors(v, outputs), sources, create_graph, strict)
    return _nested_like(returned, outputs, create_graph), _nested_like(
        inputs, products, create_graph
    )


@enable_grad
def jvp(
    func: _Function,
    inputs: _Tensors,
    v: _Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[_Tensors, _Tensors]:
    """`func(*inputs)`, and its Jacobian times `v`."""
    sources, returned = _call(func, inputs, create_graph)
    outputs = _listed(returned, "outputs")
    # `u` times the Jacobian is linear in `u`, so its own gradient is the transposed product.
    probes = [output.new_zeros(output.shape).requires_grad_() for output in outputs]
    pulled = _pull_back(outputs, probes, sources, True, strict)
    products = _pull_back(pulled, _vectors(v, sources), probes, create_graph, strict)
    return (
        _nested_like(returned, outputs, create_graph),
        _nested_like(returned, products, create_graph),
    )


@enable_grad
def jacobian(
    func: _Function,
    inputs: _Tensors,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
) -> _Blocks:
    """Block `[i][j]` has output `i`'s shape and then input `j`'s. `vectorize` changes nothing.

    >>> torch.autograd.functional.jacobian(lambda x: x * x, torch.tensor([1., 3.]))
    tensor([[2., 0.],
            [0., 6.]])
    """
    sources, returned = _call(func, inputs, create_graph)
    rows = tuple(
        _nested_like(inputs, _blocks_of(output, sources, create_graph, strict), create_graph)
        for output in _listed(returned, "outputs")
    )
    return rows if isinstance(returned, tuple) else rows[0]


def _blocks_of(
    output: Tensor, sources: Sequence[Tensor], create_graph: bool, strict: bool
) -> list[Tensor]:
    """The Jacobian of one output for each source: a backward walk for each of its elements."""
    if not output.numel():
        return [source.new_zeros(output.shape + source.shape) for source in sources]
    one = output.new_ones(())
    rows = [_pull_back([each], [one], sources, create_graph, strict) for each in _elements(output)]
    return [
        stack(column).view(output.shape + source.shape)
        for source, column in zip(sources, zip(*rows, strict=True), strict=True)
    ]


def _elements(tensor: Tensor) -> list[Tensor]:
    flat = tensor.reshape(-1)
    return [flat.select(0, position) for position in range(len(flat))]


@entry_point
def hessian(
    func: _Function,
    inputs: _Tensors,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
) -> _Blocks:
    """The second derivatives of a function with one result: the Jacobian of its gradient."""
    blocks = jacobian(_gradient_of(func, strict, []), inputs, create_graph, strict, vectorize)
    return blocks if isinstance(inputs, tuple) else blocks[0]


@entry_point
def vhp(
    func: _Function,
    inputs: _Tensors,
    v: _Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[_Tensors, _Tensors]:
    """`func(*inputs)`, and `v` times its Hessian."""
    results: list[Tensor] = []
    _, products = vjp(_gradient_of(func, strict, results), inputs, v, create_graph, strict)
    return _nested_like(results[0], results, create_graph), products


@entry_point
def hvp(
    func: _Function,
    inputs: _Tensors,
    v: _Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[_Tensors, _Tensors]:
    """`func(*inputs)`, and its Hessian times `v`. A Hessian is symmetric, so this is `vhp`."""
    return vhp(func, inputs, v, create_graph, strict)


__getattr__ = refusing(__name__)
