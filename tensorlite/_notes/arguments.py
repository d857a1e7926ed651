"""Notes on arguments of the wrong type, and on slips in setting a model up."""

from __future__ import annotations

from types import FrameType

import numpy as np

from .._core.base import is_tensor
from .._dispatch.signatures import check_call, signature_of
from .._ops.results import NamedResult
from .._tensor import Tensor
from ..nn.module import Module
from .failure import Failure, Rule
from .wording import an, capital


def not_a_tensor(failure: Failure) -> str | None:
    kind = failure.message.rpartition(" ")[2].rpartition(".")[2]
    given = [*failure.call.args, *failure.call.kwargs.values()]
    given += [item for value in given if isinstance(value, (list, tuple)) for item in value]
    return _to_convert(failure, next(value for value in given if type(value).__name__ == kind))


def lacks_an_attribute(failure: Failure) -> str | None:
    """A layer was given something else for a tensor."""
    error = failure.error
    if isinstance(error, AttributeError) and hasattr(Tensor, str(error.name)):
        return _to_convert(failure, error.obj)
    return None


def _to_convert(failure: Failure, value: object) -> str | None:
    kind = type(value).__name__
    name, code = capital(failure.name(value, "that argument")), failure.code(value)
    if isinstance(value, np.ndarray):
        cast = ".float()" if value.dtype == np.float64 else ""
        return f"{name} is a NumPy array. Write `torch.from_numpy({code}){cast}`."
    if isinstance(value, NamedResult):
        fields = " or ".join(f"`.{field}`" for field in value._fields)
        return f"{name} holds all the results of `{kind}`. Pick one, with {fields}."
    if isinstance(value, Module) and failure.calls and failure.call.name.endswith("_"):
        return f"{name} is a layer. Pass one of its tensors, such as its `weight`."
    if isinstance(value, Module):
        return (
            f"{name} is a layer, and not its output. A layer is first made and then called: "
            f"`layer = {kind}(...)`, then `layer(x)`."
        )
    if value is None:
        return f"{name} is None. A `forward` that has no `return` gives that."
    if isinstance(value, tuple) and len(value) == 2 and is_tensor(value[0]) and _are_unlike(*value):
        return (
            f"{name} is a tuple. A recurrent or attention layer returns its output and more, so "
            "unpack it, as in `output, state = rnn(x)`. `nn.Sequential` does not do that."
        )
    if isinstance(value, (list, tuple)) and value and all(hasattr(v, "_dtype") for v in value):
        return f"{name} is {an(kind)} of tensors. Pick one, or join them with `torch.stack`."
    if isinstance(value, (list, int, float)):
        return f"{name} is a Python {kind}. Write `torch.tensor({code})`."
    return None


def _are_unlike(first: Tensor, second: object) -> bool:
    """Whether these are an output and a state, say, and not two tensors to stack."""
    return not is_tensor(second) or second._shape != first._shape


def misfit(error: Exception, entered: FrameType) -> str | None:
    """The argument that does not fit the entry point's annotations, if `error` names its type."""
    local = entered.f_locals
    if not (isinstance(error, (TypeError, AttributeError)) and "function" in local):
        return None
    function, args, kwargs = local["function"], local["args"], local["kwargs"]
    parameters = signature_of(function).parameters
    given = dict(zip(parameters, args, strict=False)) | kwargs
    named = {key for key, value in given.items() if f"'{type(value).__name__}'" in str(error)}
    try:
        check_call(function, args, kwargs, parameters.keys() - named, "self" in parameters)
    except (TypeError, OverflowError) as mismatch:
        _, found, complaint = str(mismatch).partition("(): argument ")
        return f"The argument {complaint}." if found else None
    return None


def wrong_type(failure: Failure) -> str | None:
    text = misfit(failure.error, failure.frames[0])
    return None if text is None or "(): argument " in failure.message else text


def float_size(failure: Failure) -> str:
    return "A size is an int. `/` always gives a float, even in `4 / 2`: divide with `//`."


def class_as_layer(failure: Failure) -> str | None:
    for value in failure.arguments[1:]:
        if isinstance(value, type) and issubclass(value, Module):
            code = failure.code(value, value.__name__)
            return f"`{code}` is a class. Call it to make a layer: `{code}()`."
        if isinstance(value, list):
            code = failure.code(value, "layers")
            return f"Pass the layers one by one, or unpack the list: `*{code}`."
    return None


def layer_made_from_input(failure: Failure) -> str | None:
    made, given = failure.being_made, failure.arguments[1:]
    if made is None or not given or not all(map(is_tensor, given)):
        return None
    layer, inputs = failure.code(made, type(made).__name__), ", ".join(map(failure.code, given))
    options = "" if "takes 1 positional" in failure.message or len(given) > 1 else "..."
    return f"A layer is first made and then called: `{layer}({options})({inputs})`."


def saying(text: str) -> Rule:
    """The rule for an error that has one cause."""
    return lambda failure: text


RULES = [
    (r"must be Tensor, not \S+$|^expected Tensor as element", not_a_tensor),
    ("object has no attribute", lacks_an_attribute),
    ("(tuple of ints,but got|'(size|shape)'.* (not|type)) float", float_size),
    ("is not a Module subclass", class_as_layer),
    (
        r"__init__\(\) takes 1 positional argument but|^Boolean value of Tensor",
        layer_made_from_input,
    ),
    (
        r"^(cat|stack)\(\).* must be tuple of Tensors, not Tensor",
        saying("Put the tensors in one list, as in `torch.cat([a, b])`."),
    ),
    (
        r"before Module.__init__\(\) call",
        saying("Start your `__init__` with `super().__init__()`."),
    ),
    (
        "^optimizer got an empty parameter list",
        saying(
            "A model finds only the layers and `nn.Parameter`s that are assigned to `self`. Those "
            "in a plain list are hidden from it: use `nn.ModuleList`. And what `parameters()` "
            "returns can be read only once."
        ),
    ),
    (
        r"^object of type .* has no len\(\)$",
        saying("A DataLoader counts the samples: give the dataset a `__len__`."),
    ),
    (
        r"^Module \[ModuleList\] is missing",
        saying("A ModuleList only holds layers. Loop over it, or use `nn.Sequential`."),
    ),
    (
        "^Expected state_dict to be dict-like, got <class '(str|pathlib)",
        saying("Read the file first: `model.load_state_dict(torch.load(path))`."),
    ),
    ("", wrong_type),
]
