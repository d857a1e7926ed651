"""Derivatives as functions. Each runs the function on stand-ins, and walks back to those.

A result has a history only if it depends on some other tensor that needs a gradient: one of the
caller's, or the stand-in of a transform further out. That is what lets transforms nest.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from weakref import WeakSet

from .. import Tensor, enable_grad, is_grad_enabled, stack
from .._autograd.graph import Leaf, Node, node_of, reachable
from .._core.tracebacks import entry_point
from ..autograd import grad as _walk_back
from ._trees import Tree, leaves, mapped, shaped_like, spread_over

Function = Callable[..., Tree]
Positions = int | tuple[int, ...]

_finished: WeakSet[Node] = WeakSet()  # the stand-ins of calls that have returned


def _nodes(tensors: Sequence[Tensor]) -> list[Node]:
    return [node for node in map(node_of, tensors) if node is not None]


def _matters_outside(tensors: Sequence[Tensor]) -> bool:
    nodes = reachable(_nodes(tensors))
    return is_grad_enabled() and any(type(n) is Leaf and n not in _finished for n in nodes)


def _handed_out(tree: Tree) -> Tree:
    """`tree` without the histories that lead only to our stand-ins."""
    return mapped(
        lambda t: t.detach() if isinstance(t, Tensor) and not _matters_outside([t]) else t, tree
    )


def _stand_in(value: object) -> Tensor:
    if not isinstance(value, Tensor):
        raise ValueError(f"Thing passed to transform API must be Tensor, got {type(value)}")
    if is_grad_enabled() and value.requires_grad:
        return value.view_as(value)
    return value.detach().requires_grad_()


def _pull_back(
    outputs: Sequence[Tensor], vectors: Sequence[Tensor], sources: Sequence[Tensor], record: bool
) -> list[Tensor]:
    """`vectors` times the Jacobian of `outputs`, for each source."""
    tracked = [position for position, output in enumerate(outputs) if output.requires_grad]
    roots, seeds = [outputs[i] for i in tracked], [vectors[i] for i in tracked]
    grads = _walk_back(roots, sources, seeds, True, record, allow_unused=True)
    return [s.new_zeros(s.shape) if g is None else g for s, g in zip(sources, grads, strict=True)]


class _Call:
    """One recorded call of `func`, on stand-ins for the arguments at `argnums`."""

    def __init__(
        self,
        name: str,
        func: Function,
        args: Sequence[Tree],
        argnums: Positions,
        has_aux: bool,
        kwargs: dict[str, object] | None = None,
    ) -> None:
        self.name, positions = name, _checked_positions(argnums, len(args))
        given = [mapped(_stand_in, a) if i in positions else a for i, a in enumerate(args)]
        chosen = tuple(given[position] for position in positions)
        self.inputs = chosen[0] if isinstance(argnums, int) else chosen
        self.sources: list[Tensor] = leaves(self.inputs)
        with enable_grad():
            self.result = func(*given, **(kwargs or {}))
        _finished.update(_nodes(self.sources))
        self.aux: tuple[Tree, ...] = ()
        if has_aux:
            if not (isinstance(self.result, tuple) and len(self.result) == 2):
                raise RuntimeError(
                    f"{name}: output of function f should be a tuple: (output, aux) if has_aux "
                    "is True"
                )
            self.result, self.aux = self.result[0], (_handed_out(self.result[1]),)
        self.outputs: list[Tensor] = leaves(self.result)
        for output in self.outputs:
            if not isinstance(output, Tensor):
                raise RuntimeError(f"{name}: Expected f to return tensors, got {type(output)}")

    def matching(self, vectors: Tree, model: Tree, what: str) -> list[Tensor]:
        """The leaves of `vectors`, which must have the structure and the shapes of `model`."""
        found, wanted = spread_over(model, vectors), leaves(model)
        if found is None or len(leaves(vectors)) != len(wanted):
            raise RuntimeError(f"{self.name}: the {what} do not have the structure that they need")
        for vector, like in zip(found, wanted, strict=True):
            if not isinstance(vector, Tensor) or vector.shape != like.shape:
                raise RuntimeError(
                    f"{self.name}: one of the {what} must be a tensor of shape {list(like.shape)}, "
                    f"but is {list(vector.shape) if isinstance(vector, Tensor) else type(vector)}"
                )
        return found

    def pull_back(self, vectors: Sequence[Tensor]) -> Tree:
        record = _matters_outside([*self.outputs, *vectors])
        grads = _pull_back(self.outputs, vectors, self.sources, record)
        return _handed_out(shaped_like(self.inputs, grads))

    def jacobian_of(self, output: Tensor) -> Tree:
        """A walk back from each element of `output`."""
        count, record = output.numel(), _matters_outside([output])
        rows = [
            _pull_back([output], [_one_hot_like(output, position)], self.sources, record)
            for position in range(count)
        ]
        blocks = [
            stack([row[number] for row in rows]) if rows else source.new_zeros(0)
            for number, source in enumerate(self.sources)
        ]
        pairs = zip(blocks, self.sources, strict=True)
        return shaped_like(self.inputs, [b.reshape((*output.shape, *s.shape)) for b, s in pairs])


def _one_hot_like(tensor: Tensor, position: int) -> Tensor:
    flat = tensor.new_zeros(tensor.numel())
    flat[position] = 1
    return flat.view(tensor.shape)


def _checked_positions(argnums: Positions, count: int) -> list[int]:
    given = argnums if isinstance(argnums, tuple) else (argnums,)
    for position in given:
        if not isinstance(position, int):
            raise RuntimeError(f"argnums must be int or Tuple[int, ...], got: {type(position)}")
        if not -count <= position < count:
            raise RuntimeError(f"Got argnum={position}, but only {count} positional inputs")
    positions = [position % count for position in given]
    if not positions or len(set(positions)) < len(positions):
        raise RuntimeError(f"argnums must name each argument once, and at least one: got {argnums}")
    return positions


def grad_and_value(func: Function, argnums: Positions = 0, has_aux: bool = False) -> Function:
    """A function that gives both the gradient of `func` and what `func` returns."""
    name = "grad_and_value(f)(*args)"

    @entry_point
    @wraps(func)
    def both(*args: Tree, **kwargs: object) -> Tree:
        call = _Call(name, func, args, argnums, has_aux, kwargs)
        if not isinstance(call.result, Tensor):
            raise RuntimeError(
                f"{name}: Expected f(*args) to return a Tensor, got {type(call.result)}"
            )
        if call.result.ndim:
            raise RuntimeError(
                f"{name}: Expected f(*args) to return a scalar Tensor, got tensor with "
                f"{call.result.ndim} dims. Maybe you wanted to use the vjp or jacrev APIs instead?"
            )
        value = _handed_out(call.result)
        return call.pull_back([value.new_ones(())]), (value, *call.aux) if has_aux else value

    return both


def grad(func: Function, argnums: Positions = 0, has_aux: bool = False) -> Function:
    """A function that gives the gradient of `func`, for its arguments at `argnums`.

    `func` returns a 0-d tensor. With `has_aux` it returns a pair, and the second part is passed on.
    An argument may be a tuple, list or dict of tensors, and then so is its gradient.

    >>> grad(grad(torch.sin))(torch.tensor(1.0))
    tensor(-0.8415)
    """
    both = grad_and_value(func, argnums, has_aux)

    @entry_point
    @wraps(func)
    def gradient(*args: Tree, **kwargs: object) -> Tree:
        grads, value = both(*args, **kwargs)
        return (grads, value[1]) if has_aux else grads

    return gradient


@entry_point
def vjp(func: Function, *primals: Tree, has_aux: bool = False) -> tuple[Tree, ...]:
    """`func(*primals)`, and a function that multiplies a vector by the Jacobian there."""
    call = _Call("vjp(f, *primals)", func, primals, tuple(range(len(primals))), has_aux)

    def multiply(cotangents: Tree) -> Tree:
        return call.pull_back(call.matching(cotangents, call.result, "cotangents"))

    return _handed_out(call.result), multiply, *call.aux


@entry_point
def jvp(
    func: Function,
    primals: tuple[Tree, ...],
    tangents: tuple[Tree, ...],
    *,
    strict: bool = False,
    has_aux: bool = False,
) -> tuple[Tree, ...]:
    """`func(*primals)`, and its Jacobian there times `tangents`: how the result moves with them."""
    name = "jvp(f, primals, tangents)"
    if not isinstance(primals, tuple):
        raise RuntimeError(f"{name}: Expected primals to be a tuple, such as (x,)")
    call = _Call(name, func, primals, tuple(range(len(primals))), has_aux)
    vectors = call.matching(tangents, primals, "tangents")
    # `u` times the Jacobian is linear in `u`, so its own gradient is the transposed product.
    probes = [output.new_zeros(output.shape).requires_grad_() for output in call.outputs]
    _finished.update(_nodes(probes))
    pulled = _pull_back(call.outputs, probes, call.sources, record=True)
    if strict and not set(_nodes(probes)) <= set(reachable(_nodes(pulled))):
        raise RuntimeError(f"{name}: an output of f is independent of the inputs, and strict=True")
    moves = _pull_back(pulled, vectors, probes, _matters_outside([*pulled, *vectors]))
    return _handed_out(call.result), _handed_out(shaped_like(call.result, moves)), *call.aux


def jacrev(
    func: Function,
    argnums: Positions = 0,
    *,
    has_aux: bool = False,
    chunk_size: int | None = None,
) -> Function:
    """A function that gives the Jacobian: the result's dims come first, and then the argument's.

    >>> jacrev(lambda x: x * x)(torch.tensor([1., 3.]))
    tensor([[2., 0.],
            [0., 6.]])
    """

    @entry_point
    @wraps(func)
    def jacobian(*args: Tree) -> Tree:
        call = _Call("jacrev(f)(*args)", func, args, argnums, has_aux)
        blocks = _handed_out(mapped(call.jacobian_of, call.result))
        return (blocks, *call.aux) if has_aux else blocks

    return jacobian


def jacfwd(
    func: Function, argnums: Positions = 0, has_aux: bool = False, *, randomness: str = "error"
) -> Function:
    """The same Jacobian as `jacrev`, found in the same way: tensorlite has no forward mode."""
    return jacrev(func, argnums, has_aux=has_aux)


def hessian(func: Function, argnums: Positions = 0) -> Function:
    """A function that gives the second derivatives: the Jacobian of the Jacobian."""
    return jacrev(jacrev(func, argnums), argnums)
