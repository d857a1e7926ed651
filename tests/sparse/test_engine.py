import pytest

import tensorlite as torch


def test_a_function_that_saved_a_sparse_tensor_notices_a_later_write():
    class Product(torch.autograd.Function):
        @staticmethod
        def forward(ctx, matrix, dense):
            ctx.save_for_backward(matrix)
            return matrix @ dense

        @staticmethod
        def backward(ctx, grad):
            return None, ctx.saved_tensors[0].t() @ grad

    matrix = torch.eye(2).to_sparse()
    total = Product.apply(matrix, torch.ones(2, 2, requires_grad=True)).sum()
    matrix.mul_(3)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        total.backward()


def test_a_sparse_sum_takes_a_dtype():
    total = torch.eye(2).to_sparse().sum(dtype=torch.float64)
    assert (total.item(), total.dtype) == (2, torch.float64)


def test_a_sparse_result_is_no_scalar():
    with pytest.raises(RuntimeError, match="only for scalar outputs"):
        (torch.eye(2).to_sparse().requires_grad_() * 2).backward()


@pytest.mark.parametrize("layout", [torch.sparse_coo, torch.sparse_csr], ids=str)
@pytest.mark.parametrize(
    "op",
    [torch.matrix_exp, lambda mean: torch.normal(mean, 1.0), torch.nn.functional.gumbel_softmax],
)
def test_an_op_whose_steps_all_take_sparse_tensors_does_not_go_dense(op, layout):
    with pytest.raises(RuntimeError, match=r"to_dense\(\)"):
        op(torch.eye(2).to_sparse(layout=layout))
