"""The classes and functions that the user has vouched for, so that `load` may call them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from .._core.tracebacks import entry_point
from ._names import find_counterpart

Global = Callable[..., object]
# A class or function, alone or with the dotted name that files have for it.
Entry = Global | tuple[Global, str]

_entries: list[Entry] = []


@entry_point
def add_safe_globals(safe_globals: Iterable[Entry]) -> None:
    """Let `load` call these classes and functions, and set the state of what they make."""
    _entries.extend(_new_among(safe_globals))


def get_safe_globals() -> list[Entry]:
    """What has been added."""
    return list(_entries)


def clear_safe_globals() -> None:
    """Forget all that has been added."""
    _entries.clear()


@contextmanager
def safe_globals(safe_globals: Iterable[Entry]) -> Iterator[None]:
    """`add_safe_globals`, for the length of a `with` block.

    >>> import argparse, io
    >>> torch.save(argparse.Namespace(lr=0.1), file := io.BytesIO())
    >>> with torch.serialization.safe_globals([argparse.Namespace]):
    ...     torch.load(io.BytesIO(file.getvalue()))
    Namespace(lr=0.1)
    """
    added = _new_among(safe_globals)
    _entries.extend(added)
    try:
        yield
    finally:
        _entries[:] = [entry for entry in _entries if entry not in added]


def _new_among(entries: Iterable[Entry]) -> list[Entry]:
    new = [entry for entry in dict.fromkeys(entries) if entry not in _entries]
    for entry in new:
        if not callable(_split(entry)[0]):
            raise TypeError(f"a safe global must be a class or a function, not {entry!r}")
    return new


def _split(entry: Entry) -> tuple[Global, str]:
    if isinstance(entry, tuple):
        return entry
    return entry, f"{getattr(entry, '__module__', '')}.{getattr(entry, '__qualname__', '')}"


def is_vouched_for(value: object) -> bool:
    """Whether `value` has been added."""
    return any(value is _split(entry)[0] for entry in _entries)


def vouched_for(name: str) -> object | None:
    """What has been added under this dotted name. Our own classes go by PyTorch's names."""
    for value, its_name in map(_split, _entries):
        if name == its_name:
            return value
    ours = find_counterpart(*name.rsplit(".", 1)) if name.startswith("torch.") else None
    return ours if is_vouched_for(ours) else None
