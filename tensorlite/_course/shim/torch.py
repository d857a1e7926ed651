"""What `import torch` finds in a lesson's child process, which inherits only the search path."""

import sys

from tensorlite._course.alias import install_as_torch

if __name__ == "torch":
    del sys.modules["torch"]
    install_as_torch()
