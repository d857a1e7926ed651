"""The dtypes are those that PyTorch documents for autocast on a GPU."""

import pytest

import tensorlite as torch
import tensorlite.nn.functional as F
from tensorlite.cuda.amp import GradScaler, autocast


def test_each_op_runs_in_its_listed_dtype():
    x = torch.ones(2, 2, device="cuda")
    with torch.autocast("cuda"):
        y = x @ x
        assert {t.dtype for t in (y, y.relu(), y.mean(), torch.einsum("ij,jk", x, y))} == {
            torch.half
        }
        wide = (y.softmax(0), y.sum(), y**2, y.exp(), F.layer_norm(y, (2,)), x[0].dot(y[0]))
        assert {t.dtype for t in wide} == {torch.float32}
        assert (1 / y).dtype == torch.float32
        assert (x.cpu() @ x.cpu()).dtype == torch.float32
        with pytest.raises(RuntimeError, match="unsafe to autocast"):
            F.binary_cross_entropy(x, x)


def test_a_model_trains_in_float16():
    torch.manual_seed(0)
    x, model = torch.randn(8, 2).cuda(), torch.nn.Linear(2, 1).cuda()
    optimizer, scaler = torch.optim.SGD(model.parameters(), lr=0.3), GradScaler()
    for _ in range(30):
        optimizer.zero_grad()
        with autocast():
            loss = F.mse_loss(model(x), x[:, :1] * 2)
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()
    assert loss.item() < 1e-3
    assert model.weight.grad.dtype == torch.float32
    assert scaler.get_scale() < 2**16  # the first steps overflowed
