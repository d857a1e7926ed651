"""`autocast`, as a client of the dispatch point. It casts an op's operands, and hands it on."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ContextDecorator, contextmanager
from functools import partial, wraps
from types import MappingProxyType
from typing import Any, Self

from .. import Tensor, bfloat16, cuda, float16, float32, float64
from .._core.dtypes import DType
from .._core.errors import warn
from .._core.mirroring import Mirrored
from .._core.tracebacks import entry_point
from .._dispatch.client import Arguments, Client, Keywords, Op, Turn, skipping, tensors_in
from .._dispatch.signatures import describe
from ._policies import Policy, policy_for

_USUAL_DTYPES = {"cpu": bfloat16, "cuda": float16}

Settings = Mapping[str, DType]  # the narrow dtype, for each type of device where autocast is on


class _Thread(threading.local):
    settings: Settings = MappingProxyType({})
    outer: tuple[Settings, ...] = ()  # those of the blocks around the current one


_thread = _Thread()


def _is_eligible(tensor: Tensor, device_type: str) -> bool:
    is_there = tensor.device.type == device_type
    return is_there and tensor.dtype.is_floating_point and tensor.dtype is not float64


def _cast(value: object, device_type: str, dtype: DType) -> object:
    if isinstance(value, Tensor) and _is_eligible(value, device_type):
        with skipping(Turn.MODES, Turn.SUBCLASSES):
            return value.to(dtype)
    if isinstance(value, (tuple, list)) and tensors_in(value):
        return [_cast(item, device_type, dtype) for item in value]
    return value


class _Autocast(Client):
    turn = Turn.AUTOCAST

    def __init__(self) -> None:
        self._open_blocks = 0  # on all threads
        self._counting = threading.Lock()

    def push(self, settings: Settings) -> None:
        _thread.outer += (_thread.settings,)
        _thread.settings = settings
        with self._counting:
            self._open_blocks += 1
            self.join()

    def pop(self) -> None:
        _thread.settings, _thread.outer = _thread.outer[-1], _thread.outer[:-1]
        with self._counting:
            self._open_blocks -= 1
            if not self._open_blocks:
                self.leave()

    def takes(self, tensors: list[Tensor]) -> bool:
        return bool(_thread.settings)

    def run(self, op: Op, args: Arguments, kwargs: Keywords) -> object:
        settings = _thread.settings
        policies = {device: policy_for(device, op, args, kwargs) for device in settings}
        if Policy.PIECEWISE in policies.values():
            return self.proceed(op, args, kwargs)
        if kwargs.get("out") is not None:
            policies = {}
        _thread.settings = {}  # the op's own steps, and those of `backward`, are left alone
        try:
            for device, policy in policies.items():
                if dtype := _dtype_for(policy, (*args, *kwargs.values()), device, settings[device]):
                    args = tuple(_cast(value, device, dtype) for value in args)
                    kwargs = {key: _cast(value, device, dtype) for key, value in kwargs.items()}
            result = self.proceed(op, args, kwargs)
            for device, policy in policies.items():
                if policy is Policy.NARROW_RESULT:
                    result = _cast(result, device, settings[device])
            return result
        finally:
            _thread.settings = settings


_client = _Autocast()


def _dtype_for(
    policy: Policy | None, values: Arguments, device_type: str, narrow: DType
) -> DType | None:
    """What to cast the operands among `values` to, if anything."""
    if policy is None:
        return None
    found = [tensor.dtype for tensor in tensors_in(values) if _is_eligible(tensor, device_type)]
    if found and policy is Policy.UNSAFE:
        raise RuntimeError(
            "torch.nn.functional.binary_cross_entropy and torch.nn.BCELoss are unsafe to autocast."
            "\nDrop the sigmoid, and use binary_cross_entropy_with_logits or BCEWithLogitsLoss."
        )
    if policy is Policy.WIDEST:
        return float32 if len(set(found)) > 1 else None
    if policy is Policy.LIKE_STATE:  # the state comes after the input
        return narrow if found[1:2] == [narrow] else float32
    return narrow if policy is Policy.NARROW else float32


class autocast(ContextDecorator, Mirrored, torch_module="amp.autocast_mode"):  # noqa: N801
    """A block, or a decorated function, in which each op runs in the dtype that suits it.

    Products and convolutions run in `dtype`, by default bfloat16 on the CPU and float16 on `cuda`.
    Losses run in float32. Parameters and their gradients keep their own dtype.

    >>> w = torch.ones(2, 2)
    >>> with torch.autocast("cpu"):
    ...     (w @ w).dtype, (w + w).dtype
    (torch.bfloat16, torch.float32)
    """

    def __init__(
        self,
        device_type: str,
        dtype: DType | None = None,
        enabled: bool = True,
        cache_enabled: bool | None = None,
    ) -> None:
        if not isinstance(device_type, str):
            raise ValueError(f"Expected `device_type` of type `str`, got: `{type(device_type)}`")
        self.device = _checked_type(device_type)
        self.fast_dtype = get_autocast_dtype(self.device) if dtype is None else dtype
        if enabled and self.device == "cuda" and not cuda.is_available():
            warn("CUDA is not available or torch_xla is imported. Disabling autocast.")
            enabled = False
        # PyTorch takes any float on cuda, and scripts pass float32 there to mean "off".
        allowed = (bfloat16, float16, float32) if self.device == "cuda" else (bfloat16, float16)
        if enabled and self.fast_dtype not in allowed:
            warn(
                f"In {self.device.upper()} autocast, but the target dtype is not supported. "
                "Disabling autocast. It takes torch.bfloat16 and torch.float16."
            )
            enabled = False
        self._enabled = enabled

    def __enter__(self) -> Self:
        others = {name: dtype for name, dtype in _thread.settings.items() if name != self.device}
        _client.push(others | {self.device: self.fast_dtype} if self._enabled else others)
        return self

    def __exit__(self, *exception: object) -> None:
        _client.pop()


def _checked_type(device_type: str) -> str:
    if not is_autocast_available(device_type):
        raise RuntimeError(f"User specified an unsupported autocast device_type '{device_type}'")
    return device_type.partition(":")[0]


@entry_point
def is_autocast_available(device_type: str) -> bool:
    """Whether `autocast` takes this type of device."""
    if not isinstance(device_type, str):
        raise TypeError(f"argument 'device_type' must be str, not {describe(device_type)}")
    return device_type.partition(":")[0] in _USUAL_DTYPES


@entry_point
def is_autocast_enabled(device_type: str = "cuda") -> bool:
    """Whether this thread is inside an `autocast` block for this type of device."""
    return _checked_type(device_type) in _thread.settings


@entry_point
def get_autocast_dtype(device_type: str) -> DType:
    """The dtype in which `autocast` runs products on this type of device."""
    device_type = _checked_type(device_type)
    return _thread.settings.get(device_type, _USUAL_DTYPES[device_type])


def current_settings() -> Settings:
    """What is in force now, for code that must later run as it would have here."""
    return _thread.settings


@contextmanager
def resumed(settings: Settings) -> Iterator[None]:
    """A block under what `current_settings` gave."""
    _client.push(settings)
    try:
        yield
    finally:
        _client.pop()


def custom_fwd(
    fwd: Callable[..., Any] | None = None, *, device_type: str, cast_inputs: DType | None = None
) -> Callable[..., Any]:
    """For the `forward` of an `autograd.Function`: note the autocast settings for `custom_bwd`.

    With `cast_inputs`, autocast instead casts the inputs to that dtype, and is then off.
    """
    if fwd is None:
        return partial(custom_fwd, device_type=device_type, cast_inputs=cast_inputs)

    @wraps(fwd)
    def forward(ctx: object, *args: object) -> object:
        settings = current_settings()
        if cast_inputs is not None and is_autocast_enabled(device_type):
            args = tuple(_cast(value, device_type, cast_inputs) for value in args)
            settings = {name: dtype for name, dtype in settings.items() if name != device_type}
        vars(ctx)["_autocast_settings_"] = settings
        with resumed(settings):
            return fwd(ctx, *args)

    return forward


def custom_bwd(bwd: Callable[..., Any] | None = None, *, device_type: str) -> Callable[..., Any]:
    """For the `backward` of an `autograd.Function`: run it as its `custom_fwd` ran."""
    if bwd is None:
        return partial(custom_bwd, device_type=device_type)

    @wraps(bwd)
    def backward(ctx: object, *grads: object) -> object:
        with resumed(vars(ctx)["_autocast_settings_"]):
            return bwd(ctx, *grads)

    return backward
