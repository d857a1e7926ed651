"""`Module`: its training mode, and converting all its tensors at once."""

from __future__ import annotations

from collections.abc import Callable
from types import FunctionType
from typing import Self

from .._autograd.modes import no_grad
from .._core import dtypes
from .._core.devices import DeviceLike
from .._core.dtypes import DType
from .._core.errors import warn
from .._core.layout import row_major
from .._core.ordering import MemoryFormat, preserve_format
from .._ops.creation import empty_like
from .._ops.gradients.state import clear_grad
from .._tensor import Tensor
from ._module.hooks import Hookable
from ._module.state import IncompatibleKeys, Stateful
from ._module.tree import Tree
from .parameter import is_lazy

__all__ = ["Module"]


class Module(Stateful, Hookable):
    """The base of every layer and model. Assign the parts in `__init__`, and write `forward`.

    Call the model, as in `model(x)`, and not its `forward`, so that hooks run. Assigning a layer
    fails before `super().__init__()`. Layers in a plain list are not found: use `ModuleList`.

    >>> class Scaled(torch.nn.Module):
    ...     def __init__(self):
    ...         super().__init__()
    ...         self.inner = torch.nn.Identity()
    ...         self.scale = torch.nn.Parameter(torch.tensor(3.0))
    ...
    ...     def forward(self, x):
    ...         return self.inner(x) * self.scale
    >>> Scaled()(torch.ones(2))
    tensor([3., 3.], grad_fn=<MulBackward0>)
    """

    _torch_name = "torch.nn.modules.module.Module"
    training: bool

    def __init__(self) -> None:
        vars(self)["training"] = True
        super().__init__()

    def train(self, mode: bool = True) -> Self:
        """Switch training mode, which dropout and batch norm look at, here and below.

        Args:
            mode: False is `eval()`. It fails for anything but a bool.

        It changes the module in place and returns it. It trains nothing by itself.

        >>> torch.nn.Dropout().eval().train().training
        True
        """
        if not isinstance(mode, bool):
            raise ValueError("training mode is expected to be boolean")
        self.training = mode
        for child in self.children():
            child.train(mode)
        return self

    def eval(self) -> Self:
        """`train(False)`.

        Dropout is then off, and batch norm uses its running statistics. It changes the module in
        place and returns it. Gradients are still recorded: `no_grad` stops that.

        >>> torch.nn.Dropout().eval()(torch.ones(2))
        tensor([1., 1.])
        """
        return self.train(False)

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        """Freeze or unfreeze every parameter."""
        for parameter in self.parameters():
            parameter.requires_grad_(requires_grad)
        return self

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Forget every parameter's gradient, or fill it with zeros."""
        for parameter in self.parameters():
            clear_grad(parameter, set_to_none)

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        """Convert every tensor. A parameter and its gradient stay the same objects."""
        for child in self.children() if recurse else ():
            child._apply(fn)
        with no_grad():
            for parameter in self.parameters(recurse=False):
                parameter.data = fn(parameter.data if is_lazy(parameter) else parameter)
                if parameter.grad is not None:
                    parameter.grad.data = fn(parameter.grad)
        for name, buffer in self._buffers.items():
            if is_lazy(buffer):
                buffer.data = fn(buffer.data)
            elif buffer is not None:
                self._buffers[name] = fn(buffer)
        return self

    def to(
        self,
        *targets: DType | DeviceLike | Tensor | None,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        non_blocking: bool = False,
        memory_format: MemoryFormat = preserve_format,
    ) -> Self:
        """Move the module to a device, or cast its floating-point tensors, in place.

        Args:
            targets: a device, a dtype, both, or a tensor to take both from.
            device, dtype: the same, by keyword.
            non_blocking: has no effect.
            memory_format: the order in memory for weights of 4 or 5 dims.

        It returns the module itself, where `Tensor.to` gives a copy. It fails for a dtype that is
        no float, or a device that is not there.

        >>> torch.nn.Linear(3, 2).to(torch.float64).weight.dtype
        torch.float64
        """
        # Converting two empty tensors reads the arguments exactly as `Tensor.to` does.
        wide, narrow = (
            Tensor._empty(row_major((0,)), probe).to(*targets, device=device, dtype=dtype)
            for probe in (dtypes.float64, dtypes.float32)
        )
        casts = wide.dtype is narrow.dtype
        if not wide.dtype.is_floating_point:
            raise TypeError(
                "nn.Module.to only accepts floating point or complex dtypes, but got desired "
                f"dtype={wide.dtype}"
            )
        moves = device is not None or any(
            not (target is None or isinstance(target, (DType, type, bool))) for target in targets
        )

        tensors = [*self.parameters(), *self.buffers()]
        if moves and not wide.is_meta and any(tensor.is_meta for tensor in tensors):
            raise NotImplementedError(
                "Cannot copy out of meta tensor; no data! Please use torch.nn.Module.to_empty() "
                "instead of torch.nn.Module.to() when moving module from meta to a different "
                "device."
            )

        def convert(tensor: Tensor) -> Tensor:
            return tensor.to(
                device=wide.device if moves else None,
                dtype=wide.dtype if casts and tensor.dtype.is_floating_point else None,
                memory_format=memory_format if tensor.ndim in (4, 5) else preserve_format,
            )

        return self._apply(convert)

    def to_empty(self, *, device: DeviceLike | None, recurse: bool = True) -> Self:
        """Move the module to a device without copying its values."""
        return self._apply(lambda tensor: empty_like(tensor, device=device), recurse)

    def cpu(self) -> Self:
        """`to("cpu")`."""
        return self.to("cpu")

    def cuda(self, device: DeviceLike | None = None) -> Self:
        """`to("cuda")`."""
        return self._apply(lambda tensor: tensor.cuda(device))

    def compile(self, *args: object, **kwargs: object) -> None:
        """Does nothing, as `torch.compile` does: the module runs op by op."""

    def share_memory(self) -> Self:
        """Only warns: another process gets a copy of the tensors, where PyTorch's are shared."""
        warn(
            "tensorlite cannot share memory between processes. Each gets its own copy of this "
            "module, so what one of them learns will not reach the others."
        )
        return self

    def type(self, dst_type: DType) -> Self:
        """Cast every tensor, the integer ones too."""
        return self._apply(lambda tensor: tensor.type(dst_type))

    def half(self) -> Self:
        """`to(torch.float16)`."""
        return self.to(dtypes.float16)

    def bfloat16(self) -> Self:
        """`to(torch.bfloat16)`."""
        return self.to(dtypes.bfloat16)

    def float(self) -> Self:
        """`to(torch.float32)`."""
        return self.to(dtypes.float32)

    def double(self) -> Self:
        """`to(torch.float64)`."""
        return self.to(dtypes.float64)


# Lessons print `model.parameters`, which must say `Module.parameters` whichever base defines it.
for _base in (Tree, Stateful, Hookable):
    for _method in vars(_base).values():
        if isinstance(_method, FunctionType):
            _method.__module__, _method.__qualname__ = __name__, f"Module.{_method.__name__}"

IncompatibleKeys.__module__ = __name__  # for pickles
