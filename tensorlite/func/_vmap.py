"""`vmap`, as a loop: call the function on each slice, and stack the results."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import wraps

from .. import Tensor, stack
from .._core.tracebacks import entry_point
from .._dispatch.client import Arguments, Keywords, Op, tensors_in
from .._dispatch.signatures import signature_of
from .._dispatch.torch_function import TorchFunctionMode
from .._ops.sampling.driver import default_stream
from ..nn.functional import batch_norm, instance_norm
from ._trees import Tree, leaves, shaped_like, spread_over

# The ops that update running statistics, and the argument that tells them to.
_UPDATES_IF: dict[Op, str] = {batch_norm: "training", instance_norm: "use_input_stats"}


@entry_point
def vmap(
    func: Callable[..., Tree],
    in_dims: Tree = 0,
    out_dims: Tree = 0,
    randomness: str = "error",
    *,
    chunk_size: int | None = None,
) -> Callable[..., Tree]:
    """`func`, written for one example, as a function of a batch. It loops, so it is no faster.

    `in_dims` says which dim of each argument is the batch, or None for one that all examples share.
    `out_dims` says where the results get it. If `func` draws random numbers, `randomness` must be
    `"same"` or `"different"`.

    >>> vmap(torch.dot, in_dims=(0, None))(torch.eye(2), torch.tensor([3., 4.]))
    tensor([3., 4.])
    """
    if randomness not in ("error", "different", "same"):
        raise RuntimeError(
            "Only allowed values for randomness are 'error', 'different', or 'same'. "
            f"Got {randomness}"
        )

    @entry_point
    @wraps(func)
    def batched(*args: Tree, **kwargs: object) -> Tree:
        slices, size = _sliced(args, in_dims)
        results, before = [], default_stream.save()
        with _NoSharedStatistics(_batched(args, in_dims)):
            for position in range(max(size, 1)):
                if randomness == "same":
                    default_stream.load(before)
                results.append(func(*shaped_like(args, [s[position] for s in slices]), **kwargs))
        if randomness == "error" and default_stream.save() != before:
            raise RuntimeError(
                "vmap: called random operation while in randomness error mode. Please either use "
                "the 'same' or 'different' randomness flags on vmap or perform the randomness "
                "operation out of vmap"
            )
        return _stacked(results, out_dims, size)

    return batched


class _NoSharedStatistics(TorchFunctionMode):
    """Refuses a norm that would update the same running statistics once for each example."""

    def __init__(self, batched: list[Tensor]) -> None:
        self.batched = batched

    def __torch_function__(
        self,
        func: Op,
        types: Collection[type],
        args: Arguments = (),
        kwargs: Keywords | None = None,
    ) -> object:
        if func in _UPDATES_IF:
            call = signature_of(func).bind(*args, **(kwargs or {}))
            call.apply_defaults()
            running = tensors_in(call.arguments[key] for key in ("running_mean", "running_var"))
            own = [tensor._storage for tensor in self.batched]
            is_shared = any(tensor._storage not in own for tensor in running)
            if is_shared and call.arguments[_UPDATES_IF[func]]:
                raise RuntimeError(
                    "Batch norm got a batched tensor as input while the running_mean or "
                    "running_var, which will be updated in place, were not batched.\nCall eval() "
                    "on the model, or give its norm layers track_running_stats=False."
                )
        return func(*args, **(kwargs or {}))


def _batched(args: tuple[Tree, ...], in_dims: Tree) -> list[Tensor]:
    pairs = zip(leaves(args), spread_over(args, in_dims) or (), strict=True)
    return [value for value, dim in pairs if dim is not None]


def _sliced(args: tuple[Tree, ...], in_dims: Tree) -> tuple[list[Sequence[object]], int]:
    """For each leaf of `args`, its value in each call. An empty batch has one call, on zeros."""
    values, dims = leaves(args), spread_over(args, in_dims)
    if dims is None:
        raise ValueError(f"vmap: in_dims={in_dims} does not fit the structure of the inputs")
    sizes = []
    for value, dim in zip(values, dims, strict=True):
        if dim is None:
            continue
        if not isinstance(dim, int):
            raise ValueError(f"vmap: an in_dim must be an int or None, not {dim!r}")
        if not isinstance(value, Tensor):
            raise ValueError(
                f"vmap: Got in_dim={dim} for an input of type {type(value)}. Only a tensor has a "
                "batch dim, so use None for it"
            )
        if not -value.ndim <= dim < value.ndim:
            raise ValueError(f"vmap: Got in_dim={dim} for a tensor with {value.ndim} dims")
        sizes.append(value.shape[dim])
    if not sizes:
        raise ValueError("vmap: Expected at least one Tensor to vmap over")
    if len(set(sizes)) > 1:
        raise ValueError(
            "vmap: Expected all tensors to have the same size in the mapped dimension, got sizes "
            f"{sizes} for the mapped dimension"
        )
    pairs = zip(values, dims, strict=True)
    return [[v] * max(sizes[0], 1) if d is None else _examples(v, d) for v, d in pairs], sizes[0]


def _examples(batch: Tensor, dim: int) -> Sequence[Tensor]:
    return batch.unbind(dim) or [batch.sum(dim, dtype=batch.dtype)]


def _stacked(results: list[Tree], out_dims: Tree, size: int) -> Tree:
    first = results[0]
    dims = spread_over((first,) if isinstance(first, Tensor) else first, out_dims)
    if dims is None:
        raise ValueError(f"vmap: out_dims={out_dims} does not fit the structure of the outputs")
    joined = []
    for column, dim in zip(zip(*map(leaves, results), strict=True), dims, strict=True):
        if dim is None:
            if isinstance(column[0], Tensor) and not all(map(column[0].equal, column[1:])):
                raise ValueError("vmap: an output with out_dim=None differs between examples")
            joined.append(column[0])
        elif isinstance(column[0], Tensor):
            batch = stack(column) if size else stack(column)[:0]
            joined.append(batch.movedim(0, dim) if dim else batch)
        else:
            raise ValueError(f"vmap: the function must only return Tensors, got {type(column[0])}")
    return shaped_like(first, joined)
