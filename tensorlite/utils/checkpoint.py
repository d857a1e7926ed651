"""Trading time for memory: forget what a function saved for `backward`, and run it again then."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import TypeVar

from .. import get_rng_state, set_rng_state
from .._autograd import messages
from .._autograd.graph import Joint, Node, known_as, node_of, reachable, tracking
from .._autograd.modes import enable_grad, mode, no_grad
from .._core import dtypes
from .._core.errors import warn
from .._core.naming import refusing
from .._core.tracebacks import entry_point
from .._tensor import Tensor
from ..amp._autocast import current_settings, resumed
from ..random import fork_rng

__all__ = ["CheckpointError", "checkpoint", "checkpoint_sequential"]

Result = TypeVar("Result")
Context = AbstractContextManager[object]


class CheckpointError(RuntimeError):
    """A function did not do the same thing when it was run again."""


def _tensors_in(value: object) -> Iterator[Tensor]:
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, (tuple, list, Mapping)):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _tensors_in(item)


def _traced(run: Callable[[], Result]) -> tuple[Result, list[Node]]:
    """The result, and the nodes behind it that were recorded meanwhile, oldest first."""
    start = Node("", (), dtypes.float32, []).birth
    result = run()
    roots = [node for node in map(node_of, _tensors_in(result)) if node and node.birth > start]
    return result, reachable(roots, since=start)


def _savers(nodes: list[Node]) -> list[Node]:
    """The nodes that hold tensors. A user's `autograd.Function` keeps its own, in its `ctx`."""
    return [n for n in nodes if n.watched and not (isinstance(n, Joint) and n.is_custom)]


def _facts(node: Node) -> tuple[object, ...]:
    return node.name, [(t._shape, t._dtype, version) for t, version in node.watched or ()]


class _Rerun:
    """Empties a run's nodes. As a hook on them, it refills them from a second run, once."""

    def __init__(self, run: Callable[[], object], inputs: list[Tensor], nodes: list[Node]) -> None:
        savers = _savers(nodes)
        self.run: Callable[[], object] | None = run
        self.versions = [(tensor, tensor._version) for tensor in inputs]
        self.facts = list(map(_facts, savers))
        self.emptied = list(map(weakref.ref, savers))  # weakly, since the nodes hold this hook
        for node in savers:
            node.free()
        for node in nodes if savers else ():
            node.hooks = {**(node.hooks or {}), id(self): self}

    def __call__(self, grad: Tensor) -> None:
        if self.run is None:
            return
        for tensor, version in self.versions:
            if tensor._version != version:
                raise messages.stale(tensor, version, None)
        twins = _savers(_traced(self.run)[1])
        if list(map(_facts, twins)) != self.facts:
            raise CheckpointError(
                "torch.utils.checkpoint: the function ran other ops, or made other shapes or "
                "dtypes, when it was run again for backward; or a weight that it uses has changed"
            )
        for reference, twin in zip(self.emptied, twins, strict=True):
            if (node := reference()) is not None:
                node.rules, node.watched, node.results = twin.rules, twin.watched, twin.results
                if isinstance(node, Joint) and isinstance(twin, Joint):
                    node.held = twin.held
        self.run, self.versions = None, []


def _is_reentrant(use_reentrant: bool | None) -> bool:
    if use_reentrant is None:
        warn(
            "torch.utils.checkpoint: the use_reentrant parameter should be passed explicitly. "
            "use_reentrant=False is recommended."
        )
    return use_reentrant is not False


@entry_point
def checkpoint(
    function: Callable[..., Result],
    *args: object,
    use_reentrant: bool | None = None,
    preserve_rng_state: bool = True,
    context_fn: Callable[[], tuple[Context, Context]] | None = None,
    determinism_check: str = "default",
    debug: bool = False,
    early_stop: bool = True,
    **kwargs: object,
) -> Result:
    """`function(*args, **kwargs)`, without keeping its intermediate results for `backward`.

    `backward` runs it again, with the same random numbers unless `preserve_rng_state` is False.
    Pass `use_reentrant=False`: otherwise, as in PyTorch, nothing inside gets a gradient unless one
    of `args` needs one. `context_fn` gives a context for each of the two runs. The other three
    options change nothing here.

    >>> x = torch.tensor(0.0, requires_grad=True)
    >>> y = checkpoint(lambda t: print("running") or t.sin(), x, use_reentrant=False)
    running
    >>> y.backward()
    running
    """
    is_reentrant = _is_reentrant(use_reentrant)
    if is_reentrant and kwargs:
        raise ValueError(f"Unexpected keyword arguments: {','.join(kwargs)}")
    if is_reentrant and mode.recording and not tracking(*args):
        warn("None of the inputs have requires_grad=True. Gradients will be None")
        with no_grad():
            return function(*args)
    first, second = context_fn() if context_fn else (nullcontext(), nullcontext())
    run, rng_state = partial(function, *args, **kwargs), get_rng_state()
    autocast = current_settings()
    inputs = list(_tensors_in((args, kwargs)))
    versions = [tensor._version for tensor in inputs]

    def run_again() -> Result:
        with fork_rng(enabled=preserve_rng_state), enable_grad(), resumed(autocast), second:
            if preserve_rng_state:
                set_rng_state(rng_state)
            return run()

    with first:
        result, nodes = _traced(run)
    # A function that wrote to its input cannot be run again, so it keeps what it saved.
    if versions == [tensor._version for tensor in inputs]:
        _Rerun(run_again, inputs, nodes)
    for tensor in _tensors_in(result) if is_reentrant else ():
        if tensor._node in nodes:
            known_as(tensor, "CheckpointFunctionBackward")
    return result


@entry_point
def checkpoint_sequential(
    functions: Iterable[Callable[[Tensor], Tensor]],
    segments: int,
    input: Tensor,
    use_reentrant: bool | None = None,
    *,
    preserve_rng_state: bool = True,
) -> Tensor:
    """Run a `Sequential`, or a list of functions, in `segments` parts. All but the last forget."""
    steps, is_reentrant = list(functions), _is_reentrant(use_reentrant)
    if not 0 < segments <= len(steps):
        raise ValueError(f"segments must be from 1 to {len(steps)}, but got {segments}")
    size = len(steps) // segments

    def run(start: int, stop: int, value: Tensor) -> Tensor:
        for step in steps[start:stop]:
            value = step(value)
        return value

    last = size * (segments - 1)
    for start in range(0, last, size):
        part = partial(run, start, start + size)
        input = checkpoint(
            part, input, use_reentrant=is_reentrant, preserve_rng_state=preserve_rng_state
        )
    return run(last, len(steps), input)


__getattr__ = refusing(__name__)
