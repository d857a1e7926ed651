"""Packages that import torch, unedited, on top of tensorlite: `./check.sh packages`."""

import tensorlite

tensorlite.install_as_torch()
