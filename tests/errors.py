"""Telling an error that tensorlite raises on purpose from one that leaks out of NumPy or Python."""

import dis

from tensorlite._core.errors import is_our_file


def is_deliberate(error):
    """Whether one of tensorlite's own `raise` statements made `error`."""
    trace = error.__traceback__
    while trace.tb_next is not None:
        trace = trace.tb_next
    code = trace.tb_frame.f_code
    return (
        is_our_file(code.co_filename)
        and dis.opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"
    )
