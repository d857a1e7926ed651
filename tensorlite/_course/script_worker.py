"""The process of a checked script: `tensorlite run`, with no keyboard and no windows."""

import os
import sys

import tensorlite

from .prelude import READS_STDIN, refuse_input, seed_everything
from .running import run_script


def _main(script: str, seed: str = "") -> object:
    """The exit status. A script that catches the EOFError has still not run as it was meant to."""
    source = refuse_input()
    os.environ["MPLBACKEND"] = "agg"  # so that plt.show() returns
    if seed:
        seed_everything(tensorlite, int(seed))
    try:
        status: object = run_script(script, [])
    except SystemExit as ending:
        status = ending.code
    return READS_STDIN if source.was_read and not status else status


if __name__ == "__main__":
    raise SystemExit(_main(*sys.argv[1:]))
