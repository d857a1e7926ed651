"""The helper module of training.ipynb."""

import numpy as np
import torch


def points():
    table = torch.from_numpy(np.loadtxt("points.csv", delimiter=",", skiprows=1))
    return table[:, :2].float(), table[:, 2].long()
