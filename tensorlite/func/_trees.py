"""Trees: tuples, lists and dicts, nested to any depth. Whatever else is in them is a leaf."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from .. import Size

Tree: TypeAlias = Any  # its structure is the caller's choice, and decides that of the result


def _is_sequence(tree: Tree) -> bool:
    return isinstance(tree, (tuple, list)) and not isinstance(tree, Size)


def mapped(function: Callable[[Any], object], tree: Tree) -> Tree:
    """The same structure, with `function` applied to each leaf in order."""
    if isinstance(tree, dict):
        items = {key: mapped(function, value) for key, value in tree.items()}
        return OrderedDict(items) if isinstance(tree, OrderedDict) else items
    if _is_sequence(tree):
        values = [mapped(function, value) for value in tree]
        return tuple.__new__(type(tree), values) if isinstance(tree, tuple) else values
    return function(tree)


def leaves(tree: Tree) -> list[Any]:
    found: list[object] = []
    mapped(found.append, tree)
    return found


def shaped_like(tree: Tree, values: Iterable[object]) -> Tree:
    """The structure of `tree`, with these leaves."""
    remaining = iter(values)
    return mapped(lambda _: next(remaining), tree)


def spread_over(tree: Tree, outline: Tree) -> list[Any] | None:
    """A value of `outline` for each leaf of `tree`, or None if their structures differ.

    A leaf of `outline` stands for all that is in its place in `tree`.
    """
    if isinstance(outline, dict):
        if not isinstance(tree, dict) or tree.keys() != outline.keys():
            return None
        parts = [spread_over(tree[key], outline[key]) for key in tree]
    elif _is_sequence(outline):
        if not _is_sequence(tree) or len(tree) != len(outline):
            return None
        parts = list(map(spread_over, tree, outline))
    else:
        return [outline] * len(leaves(tree))
    return None if None in parts else [value for part in parts for value in part or ()]
