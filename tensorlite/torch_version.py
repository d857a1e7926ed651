"""The version that tensorlite has while it is served as `torch`, and its type."""

from __future__ import annotations

import re

from . import __version__ as _own_version
from ._core.naming import PrintsAsTorch

__all__ = ["TorchVersion"]

_FOLLOWED_RELEASE = "2.13.0"
_Other = str | tuple[int, ...]
_FORMAT = re.compile(r"v?(\d+(?:\.\d+)*)([^+]*)(?:\+(.+))?")


def _rank(version: _Other) -> tuple[list[int], bool, str]:
    """What versions are ordered by: the numbers, not being a preview, and the local part."""
    text = version if isinstance(version, str) else ".".join(map(str, version))
    if (match := _FORMAT.fullmatch(text.strip())) is None:
        return [], False, text
    numbers = [int(number) for number in match[1].split(".")]
    while numbers and not numbers[-1]:
        numbers.pop()
    return numbers, not match[2] or "post" in match[2], match[3] or ""


class TorchVersion(str, metaclass=PrintsAsTorch):
    """A string that is ordered as a version, against strings and tuples.

    >>> TorchVersion("2.13.0") > "2.9", TorchVersion("2.13.0") >= (2, 13)
    (True, True)
    """

    __slots__ = ()
    __hash__ = str.__hash__
    _torch_name = "torch.torch_version.TorchVersion"

    def __eq__(self, other: object) -> bool:
        if isinstance(other, (str, tuple)):
            return _rank(self) == _rank(other)
        return NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __lt__(self, other: _Other) -> bool:
        return _rank(self) < _rank(other)

    def __le__(self, other: _Other) -> bool:
        return _rank(self) <= _rank(other)

    def __gt__(self, other: _Other) -> bool:
        return _rank(self) > _rank(other)

    def __ge__(self, other: _Other) -> bool:
        return _rank(self) >= _rank(other)


__version__ = TorchVersion(f"{_FOLLOWED_RELEASE}+tensorlite.{_own_version}")
