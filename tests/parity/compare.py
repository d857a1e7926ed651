"""Holding a result of tensorlite against PyTorch's."""

import warnings

import numpy as np
import torch

import tensorlite
from tests.table.rows import raised_on_purpose

# Relative and absolute: a few roundings of each dtype.
TOLERANCE = {
    "torch.float16": 2e-3,
    "torch.bfloat16": 1.6e-2,
    "torch.float32": 2e-6,
    "torch.float64": 1e-12,
}


def attempt(library, function):
    """What `function` returns or raises. Only PyTorch may warn, or tensorlite on purpose."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore" if library is torch else "error")
        warnings.simplefilter("ignore", UserWarning)
        try:
            return function()
        except Exception as error:
            return error


def values_of(tensor):
    return np.array(tensor.detach().tolist()).reshape(tuple(tensor.shape))


def assert_same_values(ours, theirs, slack=1.0):
    assert str(ours.dtype) == str(theirs.dtype), f"dtype {ours.dtype}, not {theirs.dtype}"
    assert tuple(ours.shape) == tuple(theirs.shape), f"shape {ours.shape}, not {theirs.shape}"
    got, want = values_of(ours), values_of(theirs)
    if tolerance := TOLERANCE.get(str(theirs.dtype), 0) * slack:
        same = np.allclose(got, want, tolerance, tolerance, equal_nan=True)
    else:
        same = np.array_equal(got, want, equal_nan=True)
    assert same, f"values {got.tolist()}, not {want.tolist()}"


def _strides_taken(tensor):
    pairs = zip(tensor.shape, tensor.stride(), strict=True)
    return [stride for size, stride in pairs if size > 1 and tensor.numel()]


def _storage_address(tensor):
    return tensor.data_ptr() - tensor.storage_offset() * tensor.element_size()


def _aliasing(tensor, inputs):
    return [
        "same object"
        if tensor is source
        else f"view at {tensor.storage_offset()}"
        if tensor.numel()
        and source.numel()
        and _storage_address(tensor) == _storage_address(source)
        else "separate"
        for source in inputs
    ]


def _history(tensor):
    return tensor.requires_grad, type(tensor.grad_fn).__name__


def assert_same(ours, theirs, our_inputs=(), their_inputs=(), slack=1.0):
    """Compare errors by class, and tensors by value, dtype, strides, aliasing and `grad_fn`."""
    if isinstance(theirs, Exception):
        wanted = next(c for c in type(theirs).__mro__ if c.__module__ == "builtins")
        assert isinstance(ours, wanted), f"gave {ours!r}, but PyTorch raises {theirs!r}"
        assert raised_on_purpose(ours), f"{ours!r} leaked out"
    elif isinstance(ours, Exception):
        raise AssertionError(f"raised {ours!r}, but PyTorch does not") from ours
    elif isinstance(theirs, torch.Tensor):
        assert isinstance(ours, tensorlite.Tensor), f"gave a {type(ours)}"
        assert_same_values(ours, theirs, slack)
        for fact, got, want in [
            ("strides", _strides_taken(ours), _strides_taken(theirs)),
            ("aliasing", _aliasing(ours, our_inputs), _aliasing(theirs, their_inputs)),
            ("history", _history(ours), _history(theirs)),
        ]:
            assert got == want, f"{fact} {got}, not {want}"
    elif isinstance(theirs, (tuple, list)):
        assert type(ours).__name__ == type(theirs).__name__, f"a {type(ours)}, not {type(theirs)}"
        assert len(ours) == len(theirs), f"{len(ours)} items, not {len(theirs)}"
        for our_item, their_item in zip(ours, theirs, strict=True):
            assert_same(our_item, their_item, our_inputs, their_inputs, slack)
    else:
        assert repr(ours) == repr(theirs), f"{ours!r}, not {theirs!r}"
