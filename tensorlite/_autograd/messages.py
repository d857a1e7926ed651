"""Autograd's errors. Lessons print these, so they are worded as PyTorch words them."""

from __future__ import annotations

from .._core.base import TensorBase
from .._core.errors import is_our_file, warn


def _op_of(node_name: str) -> str:
    """What the errors call the op whose `grad_fn` has this name."""
    if node_name in ("CopySlices", "CopyBackwards"):
        return f"torch::autograd::{node_name}"
    op, _, overload = node_name.rpartition("Backward")
    return op + overload.removeprefix("0") if op else node_name


def second_backward() -> RuntimeError:
    return RuntimeError(
        "Trying to backward through the graph a second time (or directly access saved tensors "
        "after they have already been freed). Saved intermediate values of the graph are freed "
        "when you call .backward() or autograd.grad(). Specify retain_graph=True if you need to "
        "backward through the graph a second time or if you need to access saved tensors after "
        "calling backward."
    )


def stale(saved: TensorBase, version: int, maker: tuple[str, int] | None) -> RuntimeError:
    source = "" if maker is None else f", which is output {maker[1]} of {_op_of(maker[0])},"
    return RuntimeError(
        "one of the variables needed for gradient computation has been modified by an inplace "
        f"operation: [torch.{saved._dtype._label}Tensor {list(saved._shape)}]{source} is at "
        f"version {saved._version}; expected version {version} instead. Hint: enable anomaly "
        "detection to find the operation that failed to compute its gradient, with "
        "torch.autograd.set_detect_anomaly(True, check_nan=False)."
    )


def _modified(is_written: bool) -> str:
    how = "is being" if is_written else "its base or another view of its base has been"
    return f"{how} modified inplace"


def view_of_leaf() -> RuntimeError:
    return RuntimeError(
        "a view of a leaf Variable that requires grad is being used in an in-place operation."
    )


def view_from_no_grad(is_written: bool) -> RuntimeError:
    return RuntimeError(
        f"A view was created in no_grad mode and {_modified(is_written)} with grad mode enabled. "
        "Put both the view and the write inside the no_grad block, or both outside."
    )


def view_from_joint(name: str, position: int, is_custom: bool, is_written: bool) -> RuntimeError:
    reason = (
        "This view was created inside a custom Function, whose backward the write would bypass. "
        "Clone the Function's output first."
        if is_custom
        else "This view is the output of a function that returns multiple views. Such functions "
        "do not allow the output views to be modified inplace. You should replace the inplace "
        "operation by an out-of-place one."
    )
    return RuntimeError(
        f"Output {position} of {_op_of(name)} is a view and {_modified(is_written)}. {reason}"
    )


def nan_gradient(name: str, position: int) -> RuntimeError:
    return RuntimeError(f"Function '{name}' returned nan values in its {position}th output.")


def calling_lines() -> str:
    """The lines outside tensorlite that are running now, as a traceback shows them."""
    import traceback

    frames = [f for f in traceback.extract_stack() if not is_our_file(f.filename)]
    return "".join(traceback.format_list(frames))


def point_at_origin(name: str, origin: str | None) -> None:
    """A node has failed: say where its op was called, if `detect_anomaly` noted that."""
    if origin is not None:
        warn(
            f"Error detected in {name}. Traceback of forward call that caused the error:\n{origin}",
        )
