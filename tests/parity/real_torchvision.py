"""torchvision 0.28, made to import beside the CPU build of PyTorch.

Its compiled part needs the CUDA build, so `io` and `ops` do not work, and the two ops that it
registers on import must be declared first.
"""

import importlib

import torch

for _name in ("nms", "qnms"):
    if not hasattr(torch.ops.torchvision, _name):
        torch.library.define(f"torchvision::{_name}", "(Tensor a, Tensor b, float c) -> Tensor")

torchvision = importlib.import_module("torchvision")
importlib.import_module("torchvision.transforms.v2")
