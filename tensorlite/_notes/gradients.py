"""Notes on `backward` and on writes that autograd cannot follow."""

from __future__ import annotations

import linecache
import os

from .._autograd.graph import Node
from .._autograd.modes import mode
from .._core.base import is_tensor
from .._source import variables_of
from .._tensor import Tensor
from ..nn.module import Module
from .failure import Failure
from .wording import capital


def _output(failure: Failure) -> Tensor:
    """The tensor that `backward` or `grad` started from."""
    return next(value for value in failure.arguments if is_tensor(value))


def _failed_step(failure: Failure) -> Node:
    node: Node = failure.locals_of("Node.check_saved")[-1]["self"]
    return node


def second_backward(failure: Failure) -> str:
    output, node = _output(failure), _failed_step(failure)
    start = (
        f"An earlier `backward` has been through {node.name}, and freed the values that it saved."
    )
    if output._node is node:
        return (
            f"{start}\nCompute {failure.name(output, 'the loss')} again before each `backward`, or "
            "pass `retain_graph=True` to the first."
        )
    return (
        f"{start} {capital(failure.name(output, 'this loss'))} depends on that step too.\n"
        "Compute everything again for each `backward`, and `.detach()` what you carry over, such "
        "as a hidden state or a running total. For two losses, add them and call `backward` once."
    )


def _holder_of(failure: Failure, saved: Tensor) -> str | None:
    """A variable of the user's, or a parameter of a model in one, that has these elements."""
    for name, value in variables_of(failure.caller).items():
        if is_tensor(value) and value._shares_buffer(saved) and not name.startswith("_"):
            return name
        for layer in value.modules() if isinstance(value, Module) else ():
            for own_name, parameter in layer.named_parameters(recurse=False):
                if parameter._shares_buffer(saved) and (path := failure.path(layer)):
                    return f"{path}.{own_name}"
    return None


def changed_in_place(failure: Failure) -> str:
    saved: Tensor = failure.locals_of("Node.check_saved")[-1]["tensor"]
    holder = _holder_of(failure, saved)
    what = f"`{holder}`" if holder else f"a tensor of shape {saved._shape}"
    start = f"{_failed_step(failure).name} needs {what} as it was in the forward pass, but"
    version, code, line = getattr(saved._storage, "last_write", (None, None, 0))
    if version == saved._version and code is not None:
        text = linecache.getline(code.co_filename, line).strip()
        is_here = code.co_filename == failure.caller.f_code.co_filename
        place = f"line {line}" + ("" if is_here else f" of {_file_or_cell(code.co_filename)}")
        shown = f":\n  {text}" if text else "."
        return (
            f"{start} {place} has changed it in place{shown}\n"
            "Make a new tensor there: `y = y + 1` and not `y += 1`, no `inplace=True`, or a "
            "`.clone()` before the write."
        )
    owner = saved if saved._base is None else saved._base
    if owner._leaf is not None:
        return (
            f"{start} it has been changed in place since, as by `optimizer.step()`.\n"
            "Call `backward` before the update, or run the forward pass again after it."
        )
    return f"{start} it has been changed in place since. Write to a `.clone()` of it."


def _file_or_cell(filename: str) -> str:
    is_cell = "ipykernel" in filename or filename.startswith("<ipython")
    return "an earlier cell" if is_cell else os.path.basename(filename)


def not_a_scalar(failure: Failure) -> str:
    output = _output(failure)
    code = failure.code(output, "loss")
    return (
        f"A gradient is taken of one number, but {failure.name(output)} has shape {output._shape}. "
        f"Reduce it first, with `{code}.sum()` or `{code}.mean()`."
    )


def no_history(failure: Failure) -> str:
    output = _output(failure)
    start = f"{capital(failure.name(output))} has no history to go back through"
    if not mode.recording:
        return f"{start}: this line runs under `no_grad` or `inference_mode`, which record none."
    if not output._dtype.is_floating_point:
        return f"{start}: it is {output._dtype}, and only floats have gradients."
    return (
        f"{start}. Either nothing that it came from has `requires_grad=True`, or the history was "
        "cut: by `no_grad`, `detach`, `item`, `argmax`, a comparison, NumPy or `torch.tensor(...)`."
    )


def write_to_leaf(failure: Failure) -> str:
    tensor = failure.call.tensors[0]
    verb = "is" if tensor._base is None else "is a view of"
    return (
        f"{capital(failure.name(tensor))} {verb} a tensor that gradients are taken for, and "
        "autograd cannot record a write to it. To update it, put this line under "
        "`with torch.no_grad():`."
    )


RULES = [
    ("^Trying to backward through the graph a second time", second_backward),
    ("^one of the variables needed for gradient", changed_in_place),
    ("^grad can be implicitly created", not_a_scalar),
    ("^element 0 of tensors does not require grad", no_history),
    ("leaf Variable that requires grad", write_to_leaf),
]
