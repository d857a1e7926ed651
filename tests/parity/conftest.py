"""These tests compare with real PyTorch. They run only when asked for: `./check.sh parity`."""

import pytest


@pytest.fixture(autouse=True, scope="session")
def _one_torch_thread():
    import torch

    torch.set_num_threads(1)
