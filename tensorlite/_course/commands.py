"""What `record`, `check` and `site` share: how they end when something goes wrong."""

import io
import signal
import sys
import warnings
from argparse import Namespace

from .checking import check
from .recording import record
from .site.building import build_site
from .verdicts import LessonError, UsageError

_COMMANDS = {"check": check, "record": record, "site": build_site}


def carry_out(options: Namespace) -> int:
    """Carry out the command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a diff may not fit the locale
    warnings.filterwarnings("ignore", module="<unknown>")  # from parsing a lesson's source
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)  # the terminal was closed
    try:
        return _COMMANDS[options.command](options)
    except (UsageError, LessonError, OSError) as error:
        print(f"tensorlite {options.command}: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"tensorlite {options.command}: interrupted", file=sys.stderr)
        return 130
