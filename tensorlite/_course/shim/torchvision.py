"""What `import torchvision` finds in a lesson's child process, if it comes before `torch`."""

import importlib
import sys

from tensorlite._course.alias import install_as_torch

if __name__ == "torchvision":
    del sys.modules["torchvision"]
    install_as_torch()
    importlib.import_module("torchvision")
