"""`help("tensorlite.absent")` lists the names that PyTorch has and tensorlite lacks."""

from __future__ import annotations

import textwrap as _textwrap
from collections.abc import Iterator as _Iterator
from pkgutil import resolve_name as _resolve_name

from ._core import pytorch_names as _names


def _ours(path: str) -> object | None:
    """What we have at one of PyTorch's paths."""
    try:
        found: object = _resolve_name(_names.our_path(path))
    except (ImportError, AttributeError):
        return None
    return found


def _gaps(owner: str, seen: set[str]) -> _Iterator[tuple[str, list[str]]]:
    """What a module or class lacks, and then what those inside it lack besides."""
    ours, listed = _ours(owner), _names.listed_owners()
    names = _names.public_names(owner)
    inner = [f"{owner}.{name}" for name in names if f"{owner}.{name}" in listed]
    present = [path for path in inner if _ours(path) is not None]
    missing = [
        name
        for name in names
        if f"{owner}.{name}" not in present and name not in seen and not hasattr(ours, name)
    ]
    if missing:
        yield owner, missing
    # A family's files repeat its names. `torch` is no family: `torch.lu` is not `linalg.lu`.
    for path in present:
        yield from _gaps(path, set() if owner == "torch" else seen.union(missing))


def _listing() -> dict[str, list[str]]:
    """For each module or class that we have, the public names of PyTorch's that it lacks."""
    roots = [root for root in ("torch", "torchvision") if _ours(root) is not None]
    return dict(sorted(gap for root in roots for gap in _gaps(root, set())))


__doc__ = (
    "The public names of PyTorch 2.13 and torchvision 0.28 that tensorlite lacks.\n"
    + "".join(
        f"\n{owner}\n{_textwrap.indent(_textwrap.fill(', '.join(names), 72), '    ')}\n"
        for owner, names in _listing().items()
    )
)
