"""Elementary functions that NumPy lacks, or defines otherwise than PyTorch does."""

import numpy as np


def sigmoid(x: np.ndarray) -> np.ndarray:
    result: np.ndarray = np.negative(x)
    np.exp(result, result)
    result += 1
    np.reciprocal(result, result)
    return result
