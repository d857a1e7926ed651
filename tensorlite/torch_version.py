"""The type of PyTorch's `__version__`, which checkpoints often hold."""

from __future__ import annotations

import re

from ._core.naming import PrintsAsTorch

__all__ = ["TorchVersion"]

_Other = str | tuple[int, ...]


def _release(version: _Other) -> tuple[int, ...]:
    """The leading numbers, without trailing zeros: (2, 13) for "2.13.0+cpu"."""
    text = version if isinstance(version, str) else ".".join(map(str, version))
    numbers = re.sub(r"(\.0+)*$", "", re.sub(r"[^\d.].*", "", text).rstrip("."))
    return tuple(int(number) for number in numbers.split(".") if number)


class TorchVersion(str, metaclass=PrintsAsTorch):
    """A string that is ordered as a version, against strings and tuples.

    >>> TorchVersion("2.13.0") > "2.9", TorchVersion("2.13.0") >= (2, 13)
    (True, True)
    """

    __slots__ = ()
    __hash__ = str.__hash__
    _torch_name = "torch.torch_version.TorchVersion"

    def __eq__(self, other: object) -> bool:
        if isinstance(other, tuple):
            return _release(self) == _release(other)
        return str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __lt__(self, other: _Other) -> bool:
        return _release(self) < _release(other)

    def __le__(self, other: _Other) -> bool:
        return _release(self) <= _release(other)

    def __gt__(self, other: _Other) -> bool:
        return _release(self) > _release(other)

    def __ge__(self, other: _Other) -> bool:
        return _release(self) >= _release(other)
