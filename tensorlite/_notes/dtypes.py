"""Notes on dtypes and devices that do not go together."""

from __future__ import annotations

from .._core import dtypes
from .._core.dtypes import DType
from .._tensor import Tensor
from .failure import Failure
from .wording import capital, table

_CASTS = {
    dtypes.float32: "float()", dtypes.float64: "double()", dtypes.float16: "half()",
    dtypes.bfloat16: "bfloat16()", dtypes.int64: "long()", dtypes.bool_: "bool()",
}  # fmt: skip


def cast(failure: Failure, tensor: Tensor, dtype: DType, otherwise: str = "x") -> str:
    """The code that casts a tensor."""
    return f"`{failure.code(tensor, otherwise)}.{_CASTS.get(dtype, f'to({dtype})')}`"


def _why(tensor: Tensor) -> str:
    if tensor._dtype is dtypes.float64:
        return " NumPy makes float64, and a tensor from an array keeps it."
    if tensor._dtype is dtypes.uint8:
        return " If these are pixels, also divide by 255."
    return ""


def mixed_dtypes(failure: Failure) -> str | None:
    first, *rest = failure.call.tensors
    other = next((tensor for tensor in rest if tensor._dtype is not first._dtype), None)
    if other is None:
        return None
    if failure.call.get("weight") is other:
        return (
            f"{failure.subject()} has {other._dtype} weights, but "
            f"{failure.name(first, 'its input')} is {first._dtype}.\n"
            f"Write {cast(failure, first, other._dtype)}.{_why(first)}"
        )
    # Cast toward the usual float, and never from a float to an integer.
    odd, kept = sorted(
        (first, other), key=lambda t: (t._dtype.is_floating_point, t._dtype is dtypes.float32)
    )
    picture = table(zip(failure.names(first, other), (first._dtype, other._dtype), strict=True))
    return (
        f"Unlike `+` and `*`, `{failure.call.name}` does not bring its operands to one dtype:\n"
        f"{picture}\nWrite {cast(failure, odd, kept._dtype)}.{_why(odd)}"
    )


def needs_floats(failure: Failure) -> str | None:
    tensor = failure.call.tensors[0]
    if tensor._dtype.is_floating_point or failure.call.get("dtype") is not None:
        return None
    return (
        f"{capital(failure.name(tensor))} is {tensor._dtype}, and `{failure.call.name}` needs "
        f"floats. Write {cast(failure, tensor, dtypes.float32)} first."
    )


def result_does_not_fit(failure: Failure) -> str | None:
    tensor = failure.call.tensors[0]
    if not failure.call.name.endswith("_") or "type Float can't" not in failure.message:
        return None
    return (
        f"{capital(failure.name(tensor))} is {tensor._dtype}. An in-place op keeps that dtype, and "
        f"this result needs floats. Use the form that makes a new tensor, or start from "
        f"{cast(failure, tensor, dtypes.float32)}."
    )


def mask_dtype(failure: Failure) -> str | None:
    mask = failure.call.tensor("condition" if failure.call.name == "where" else "mask")
    code = failure.code(mask, "mask")
    return (
        f"{capital(failure.name(mask, 'the mask'))} is {mask._dtype}, but a mask is made of bools. "
        f"Write `{code}.bool()`, or a comparison such as `{code} == 0`."
    )


def mixed_devices(failure: Failure) -> str | None:
    first, *rest = failure.call.tensors
    if failure.call.op is Tensor.__setitem__ and "indices" not in failure.message:
        rest = rest[-1:]  # the value: the subscript may be on the CPU
    other = next((tensor for tensor in rest if tensor.device != first.device), None)
    if other is None:
        return None
    if failure.layer is not None and failure.call.get("weight") is other:
        return (
            f"{failure.subject()} has its weights on {other.device}, but "
            f"{failure.name(first, 'its input')} is on {first.device}. Move both with "
            "`.to(device)`: a model moves in place, but a tensor needs `x = x.to(device)`."
        )
    behind, ahead = (first, other) if first.is_cpu else (other, first)
    picture = table(zip(failure.names(first, other), (first.device, other.device), strict=True))
    return (
        f"An op needs its tensors on one device:\n{picture}\n"
        f'Write `{failure.code(behind)}.to("{ahead.device}")`, which returns a moved copy.'
    )


def not_on_the_host(failure: Failure) -> str:
    tensor = failure.call.tensors[0]
    steps = ".detach()" * tensor.requires_grad + ".cpu()" * (not tensor.is_cpu)
    why = "records its history for `backward`" if tensor.requires_grad else f"is on {tensor.device}"
    return (
        f"{capital(failure.name(tensor))} {why}, which a NumPy array cannot follow. Write "
        f"`{failure.code(tensor)}{steps}.numpy()`."
    )


RULES = [
    ("same device|not on the expected device|^Input type .*(cuda|mps)", mixed_devices),
    (
        r"same dtype|same type|^Input type|^expected scalar type|^mixed dtype|did not match",
        mixed_dtypes,
    ),
    (
        r"could not infer output dtype|only support floating|(softmax|norm)\w*\" not impl",
        needs_floats,
    ),
    ("^result type .* can't be cast", result_does_not_fit),
    ("only supports boolean masks|^where expected condition", mask_dtype),
    ("^Can't call numpy|^can't convert .* device type tensor to numpy", not_on_the_host),
]
