"""`help("tensorlite.absent")` lists the names that PyTorch has and tensorlite lacks."""

from __future__ import annotations

import textwrap as _textwrap
import warnings as _warnings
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


def _has(owner: object, name: str) -> bool:
    try:
        return hasattr(owner, name)
    except ImportError:  # it is there, but needs an extra
        return True


def _gaps(owner: str, said: set[str]) -> _Iterator[tuple[str, list[str]]]:
    """What a module or class lacks, and then what those inside it lack besides."""
    ours, listed = _ours(owner), _names.listed_owners()
    names = _names.public_names(owner)
    inner = [n for n in names if f"{owner}.{n}" in listed and _ours(f"{owner}.{n}") is not None]
    missing = [n for n in names if n not in inner and n not in said and not _has(ours, n)]
    if missing:
        yield owner, missing
    # A family's files repeat its names. `torch` is no family: `torch.lu` is not `linalg.lu`.
    for name in inner:
        yield from _gaps(f"{owner}.{name}", set() if owner == "torch" else said.union(missing))


with _warnings.catch_warnings(action="ignore"):  # some names warn that they are deprecated
    _GAPS = dict(sorted([*_gaps("torch", set()), *_gaps("torchvision", set())]))

__doc__ = "The public names of PyTorch 2.13 and torchvision 0.28 that tensorlite lacks.\n"
for _owner, _missing in _GAPS.items():
    __doc__ += f"\n{_owner}\n{_textwrap.indent(_textwrap.fill(', '.join(_missing)), '    ')}\n"
