"""Calling a module with other tensors than its own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from .. import Tensor
from .._core.tracebacks import entry_point
from ..nn import Module

_Tensors = Mapping[str, Tensor]


@entry_point
def functional_call(
    module: Module,
    parameter_and_buffer_dicts: _Tensors | Sequence[_Tensors],
    args: object = None,
    kwargs: Mapping[str, object] | None = None,
    *,
    tie_weights: bool = True,
    strict: bool = False,
) -> Any:
    """`module(*args, **kwargs)`, with these tensors in place of its own for the one call.

    With `tie_weights`, a tensor that the module has under several names is replaced under all of
    them. With `strict`, the names must be exactly those of its parameters and buffers.

    >>> given = {"weight": torch.tensor([[2.]]), "bias": torch.tensor([1.])}
    >>> functional_call(torch.nn.Linear(1, 1), given, torch.tensor([10.]))
    tensor([21.])
    """
    given = _merged(parameter_and_buffer_dicts)
    own = dict(module.named_parameters(remove_duplicate=False)) | dict(
        module.named_buffers(remove_duplicate=False)
    )
    if tie_weights:
        given = _with_ties(given, own)
    if strict and given.keys() != own.keys():
        raise RuntimeError(
            f"Error(s) in reparametrizing for {type(module).__name__}: unexpected keys "
            f"{sorted(given.keys() - own.keys())}, missing keys {sorted(own.keys() - given.keys())}"
        )
    with ExitStack() as undo:
        for path, tensor in given.items():
            owner, _, name = path.rpartition(".")
            part = module.get_submodule(owner)
            tables: list[dict[str, Any]] = [part._parameters, part._buffers, vars(part)]
            table = next((table for table in tables if name in table), vars(part))
            if name in table:
                undo.callback(table.__setitem__, name, table[name])
            else:
                undo.callback(table.pop, name)
            table[name] = tensor
        given_args = () if args is None else args if isinstance(args, tuple) else (args,)
        return module(*given_args, **(kwargs or {}))


def _merged(dicts: _Tensors | Sequence[_Tensors]) -> dict[str, Tensor]:
    parts = list(dicts) if isinstance(dicts, (tuple, list)) else [dicts]
    tables = [part for part in parts if isinstance(part, Mapping)]
    if len(tables) < len(parts):
        raise ValueError(
            "Expected parameter_and_buffer_dicts to be a dict, or a list or tuple of dicts, such "
            "as dict(model.named_parameters())"
        )
    counts = Counter(name for table in tables for name in table)
    if repeated := [name for name, count in counts.items() if count > 1]:
        raise ValueError(f"{repeated} appeared in multiple dictionaries")
    return {name: tensor for table in tables for name, tensor in table.items()}


def _with_ties(given: dict[str, Tensor], own: _Tensors) -> dict[str, Tensor]:
    replacements: dict[Tensor, Tensor] = {}
    for name in given.keys() & own.keys():
        if replacements.setdefault(own[name], given[name]) is not given[name]:
            tied = sorted(other for other in own if own[other] is own[name])
            raise ValueError(
                f"functional_call got multiple values for keys {tied}, which are tied. "
                "Consider using tie_weights=False"
            )
    return given | {name: replacements[t] for name, t in own.items() if t in replacements}
