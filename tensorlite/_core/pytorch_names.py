"""The names that PyTorch and torchvision have: what tells a gap of ours from a typing mistake.

`tools/list_pytorch_names.py` writes the list, which has a line for each module and for the main
classes: `torch.nn Linear ReLU ... | Tensor ...`. After the bar come the names that are private, or
that the module only imports.
"""

import os
from functools import lru_cache

LIST_FILE = os.path.join(os.path.dirname(__file__), "pytorch_names.txt")
# Each package that is served, and the one of ours that it stands for.
SERVED = {"torch": "tensorlite", "torchvision": "tensorlite.vision"}


@lru_cache(maxsize=1)
def _lines() -> dict[str, str]:
    with open(LIST_FILE, encoding="utf-8") as file:
        return {line.partition(" ")[0]: line for line in file}


def listed_owners() -> list[str]:
    """The modules and classes whose members are listed, such as `torch.nn` and `torch.Tensor`."""
    return list(_lines())


def public_names(owner: str) -> list[str]:
    """The names that a listed module or class offers as its own."""
    return _lines()[owner].partition("|")[0].split()[1:]


def is_member(owner: str, name: str) -> bool:
    """Whether `owner` is listed and has this name."""
    return f" {name} " in _lines().get(owner, "").replace("\n", " ")


def pytorch_has(path: str) -> bool:
    """Whether a dotted path, such as `torch.nn.LSTM` or `torch.Tensor.stft`, is PyTorch's.

    The path is followed as far as the list goes, so `torch.nn.LSTM.anything` counts too.

    >>> pytorch_has("torchvision.models.vgg16"), pytorch_has("torch.nn.Relu")
    (True, False)
    """
    owner, *parts = path.split(".")
    if owner not in _lines():
        return False
    for part in parts:
        if owner in _lines() and not is_member(owner, part):
            return False
        owner += f".{part}"
    return True


def pytorch_path(module: str) -> str:
    """What PyTorch calls one of our modules. One that is ours alone keeps its name."""
    path = module.replace("tensorlite.vision", "torchvision").replace("tensorlite", "torch")
    return path if pytorch_has(path) else module


def our_path(path: str) -> str:
    """Where we would have one of PyTorch's paths: `torch.nn` gives `tensorlite.nn`."""
    root, dot, rest = path.partition(".")
    return SERVED[root] + dot + rest
