"""`python -m tensorlite`: the same as the `tensorlite` command."""

import sys

from ._course.cli import main

if __name__ == "__main__":
    sys.exit(main())
