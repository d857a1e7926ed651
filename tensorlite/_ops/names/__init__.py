"""Giving a tensor's dims names. What other ops then do with them is in `_named/`."""

from . import rename_align


class NameMethods:
    __slots__ = ()

    align_as = rename_align.align_as
    align_to = rename_align.align_to
    has_names = rename_align.has_names
    refine_names = rename_align.refine_names
    rename = rename_align.rename
    rename_ = rename_align.rename_
