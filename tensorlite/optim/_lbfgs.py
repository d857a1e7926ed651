"""L-BFGS: Newton's method, with the curvature guessed from how the gradient has been changing."""

from __future__ import annotations

from collections.abc import Callable

from .. import cat, enable_grad, no_grad
from .._core.mirroring import Mirrored
from .._tensor import Tensor
from ._line_search import Trial, strong_wolfe
from .optimizer import Group, Optimizer, ParamsT, State

_Closure = Callable[[], Tensor | float]
_LEAST_CURVATURE = 1e-10


class LBFGS(Optimizer, Mirrored, torch_module="optim.lbfgs"):
    """Treats all the parameters as one vector, and improves it up to `max_iter` times a `step`.

    >>> w = torch.tensor([3.0, -2.0], requires_grad=True)
    >>> optimizer = torch.optim.LBFGS([w])
    >>> def closure():
    ...     optimizer.zero_grad()
    ...     loss = (w - 1).square().sum()
    ...     loss.backward()
    ...     return loss
    >>> _ = optimizer.step(closure)
    >>> w.round(decimals=3).tolist()
    [1.0, 1.0]
    """

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-7,
        tolerance_change: float = 1e-9,
        history_size: int = 100,
        line_search_fn: str | None = None,
    ) -> None:
        if not lr >= 0:
            raise ValueError(f"Invalid learning rate: {lr}")
        if history_size < 1:
            raise ValueError(f"Invalid history_size value: {history_size}")
        defaults = {
            "lr": lr,
            "max_iter": max_iter,
            "max_eval": max_iter * 5 // 4 if max_eval is None else max_eval,
            "tolerance_grad": tolerance_grad,
            "tolerance_change": tolerance_change,
            "history_size": history_size,
            "line_search_fn": line_search_fn,
        }
        super().__init__(params, defaults)

    def add_param_group(self, param_group: Group) -> None:
        if self.param_groups:
            raise ValueError("LBFGS doesn't support per-parameter options (parameter groups)")
        super().add_param_group(param_group)

    @no_grad
    def step(self, closure: _Closure) -> Tensor | float:  # type: ignore[override]  # it needs one
        """Returns the first loss. `closure` clears the gradients, and finds them and the loss."""
        [group] = self.param_groups
        if group["line_search_fn"] not in (None, "strong_wolfe"):
            raise RuntimeError("only 'strong_wolfe' is supported")
        params, state = group["params"], self.state[group["params"][0]]
        state.setdefault("func_evals", 0)
        state.setdefault("n_iter", 0)
        last_eval = state["func_evals"] + group["max_eval"]

        def evaluate() -> Tensor | float:
            state["func_evals"] += 1
            with enable_grad():
                return closure()

        first_loss = evaluate()
        loss, grad = float(first_loss), _flat_grad(params)
        for iteration in range(1, group["max_iter"] + 1):
            if grad.abs().max() <= group["tolerance_grad"]:
                break
            state["n_iter"] += 1
            distance = float(group["lr"])
            if state["n_iter"] == 1:
                state.update(old_dirs=[], old_stps=[], ro=[], H_diag=1)
                distance *= min(1.0, float(1 / grad.abs().sum()))
            else:
                _remember_last_move(state, grad, group["history_size"])
            direction = _newton_direction(state, grad)
            state.update(d=direction, t=distance, prev_flat_grad=grad, prev_loss=loss)
            slope = float(grad.dot(direction))
            if slope > -group["tolerance_change"]:
                break

            if group["line_search_fn"] is None:
                _move(params, distance, direction)
                if iteration == group["max_iter"]:
                    break
                loss, grad = float(evaluate()), _flat_grad(params)
            else:
                start, budget = Trial(0.0, loss, slope, grad), last_eval - state["func_evals"]
                best = _search(params, evaluate, direction, start, distance, budget)
                state["t"], loss, grad = best.distance, best.loss, best.grad
            if (
                state["func_evals"] >= last_eval
                or (direction * state["t"]).abs().max() <= group["tolerance_change"]
                or abs(loss - state["prev_loss"]) < group["tolerance_change"]
            ):
                break
        return first_loss


def _flat_grad(params: list[Tensor]) -> Tensor:
    grads = [p.new_zeros(p.shape) if p.grad is None else p.grad.to_dense() for p in params]
    return cat([grad.reshape(-1) for grad in grads])


def _move(params: list[Tensor], distance: float, direction: Tensor) -> None:
    for param, part in zip(params, direction.split([p.numel() for p in params]), strict=True):
        param.add_(part.view_as(param), alpha=distance)


def _search(
    params: list[Tensor],
    evaluate: _Closure,
    direction: Tensor,
    start: Trial,
    guess: float,
    budget: int,
) -> Trial:
    """Try distances along `direction`, and move the parameters by the best."""
    origin = [param.clone() for param in params]

    def try_at(distance: float) -> Trial:
        _move(params, distance, direction)
        try:
            loss, grad = float(evaluate()), _flat_grad(params)
        finally:
            for param, values in zip(params, origin, strict=True):
                param.copy_(values)
        return Trial(distance, loss, float(grad.dot(direction)), grad)

    best = strong_wolfe(try_at, start, guess, float(direction.abs().max()), budget)
    _move(params, best.distance, direction)
    return best


# The history has PyTorch's keys: `old_stps` are the moves, `old_dirs` the changes of the gradient
# over them, and `ro` is 1 over the product of the two.


def _remember_last_move(state: State, grad: Tensor, history_size: int) -> None:
    change, move = grad - state["prev_flat_grad"], state["d"] * state["t"]
    curvature = change.dot(move)
    if curvature > _LEAST_CURVATURE:
        for key, value in (("old_dirs", change), ("old_stps", move), ("ro", 1 / curvature)):
            state[key] = [*state[key], value][-history_size:]
        state["H_diag"] = curvature / change.dot(change)


def _newton_direction(state: State, grad: Tensor) -> Tensor:
    """`-grad` times the inverse Hessian that the history implies: the two-loop recursion."""
    history = list(zip(state["old_stps"], state["old_dirs"], state["ro"], strict=True))
    direction, shares = -grad, []
    for move, change, weight in reversed(history):
        shares.append(move.dot(direction) * weight)
        direction.add_(change, alpha=-float(shares[-1]))
    direction *= state["H_diag"]
    for move, change, weight in history:
        direction.add_(move, alpha=float(shares.pop() - change.dot(direction) * weight))
    return direction
