"""Running a script as `python` would, with `torch` served by tensorlite."""

import builtins
import os
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType

from .alias import install_as_torch


def run_script(script: str, arguments: list[str]) -> int:
    """Make `script` this process's `__main__`. What it raises ends the process as usual."""
    path = os.path.join(os.getcwd(), script)  # Python leaves `./` and `../` in too
    try:
        with open(path, "rb") as file:
            source = file.read()
    except OSError as error:
        print(f"tensorlite: can't open file {path!r}: {error.strerror}", file=sys.stderr)
        return 2

    if not sys.flags.safe_path:
        del sys.path[0]  # the folder that Python added for our own command
    sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    sys.argv = [script, *arguments]
    install_as_torch()
    main = sys.modules["__main__"] = ModuleType("__main__")
    loader = SourceFileLoader("__main__", path)
    vars(main).update(__file__=path, __cached__=None, __loader__=loader, __builtins__=builtins)
    if sys.version_info < (3, 14):
        main.__annotations__ = {}
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(main))
    except SystemExit:
        raise
    except BaseException as error:
        # Show the traceback without our frames, then let Python choose the exit status in silence.
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error, error.__traceback__)
        sys.excepthook = lambda *_: None
        raise
    return 0
