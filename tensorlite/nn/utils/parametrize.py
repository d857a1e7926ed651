"""Computing a module's weight from other parameters, anew each time that it is read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import cast

from ..._autograd.modes import no_grad
from ..._core.naming import refusing
from ..._tensor import Tensor
from .._module.containers import ModuleDict, ModuleList
from ..module import Module
from ..parameter import Parameter

__all__ = [
    "ParametrizationList", "cached", "is_parametrized", "register_parametrization",
    "remove_parametrizations",
]  # fmt: skip

# Inside `cached`: what each list of parametrizations has given.
_computed: ContextVar[dict[Module, Tensor] | None] = ContextVar("computed", default=None)


@contextmanager
def cached() -> Iterator[None]:
    """Inside this block, each parametrized tensor is computed only when it is first read."""
    outer = _computed.get()
    token = _computed.set({} if outer is None else outer)
    try:
        yield
    finally:
        _computed.reset(token)


class ParametrizationList(ModuleList):
    """The modules that compute one tensor, and what they start from.

    That is `original`, or `original0`, `original1` and so on if `right_inverse` gives several.
    """

    def __init__(self, modules: Sequence[Module], original: Tensor) -> None:
        super().__init__(modules)
        self._names_: list[str] = []
        with no_grad():
            parts = self._inverse_(original)
            for name, part in parts.items():
                if name == "original":  # the same object, which an optimiser may hold already
                    part, original.data = original, part
                elif isinstance(original, Parameter):
                    part = Parameter(part, original.requires_grad)
                if isinstance(part, Parameter):
                    self.register_parameter(name, part)
                else:
                    self.register_buffer(name, part)
                self._names_.append(name)

    def _inverse_(self, value: Tensor | Sequence[Tensor]) -> dict[str, Tensor]:
        for module in reversed(list(self)):
            if inverse := getattr(type(module), "right_inverse", None):
                value = inverse(module, value)
        if isinstance(value, Tensor):
            return {"original": value}
        return {f"original{position}": part for position, part in enumerate(value)}

    def right_inverse(self, value: Tensor) -> None:
        """Change the originals so that the result is `value`. Each module must say how."""
        for module in self:
            if not hasattr(module, "right_inverse"):
                raise RuntimeError(
                    f"parametrization {type(module).__name__} does not implement right_inverse."
                )
        with no_grad():
            for name, part in self._inverse_(value).items():
                getattr(self, name).copy_(part)

    def forward(self) -> Tensor:
        values = [getattr(self, name) for name in self._names_]
        for module in self:
            values = [module(*values)]
        return cast("Tensor", values[0])

    def _value_(self) -> Tensor:
        computed = _computed.get()
        if computed is None:
            computed = {}
        if self not in computed:
            computed[self] = self()
        return computed[self]


def _lists_of(module: Module) -> dict[str, ParametrizationList]:
    table = module._modules.get("parametrizations")
    return cast("dict[str, ParametrizationList]", {} if table is None else table._modules)


def _parametrized(plain: type[Module]) -> type[Module]:
    """A subclass that computes the parametrized attributes."""

    def read(self: Module, name: str) -> object:
        lists = _lists_of(self) if "_modules" in vars(self) else {}
        return lists[name]._value_() if name in lists else plain.__getattr__(self, name)

    def write(self: Module, name: str, value: Tensor) -> None:
        if name in _lists_of(self):
            _lists_of(self)[name].right_inverse(value)
        else:
            plain.__setattr__(self, name, value)

    home = "torch.nn.utils.parametrize"  # only to print: such a module is saved by its state dict
    members = {"__getattr__": read, "__setattr__": write, "__module__": home}
    return type(f"Parametrized{plain.__name__}", (plain,), members)


def is_parametrized(module: Module, tensor_name: str | None = None) -> bool:
    """Whether the module computes this tensor, or any."""
    return bool(_lists_of(module)) if tensor_name is None else tensor_name in _lists_of(module)


def register_parametrization(
    module: Module, tensor_name: str, parametrization: Module, *, unsafe: bool = False
) -> Module:
    """From now on, `module.<tensor_name>` is `parametrization` of the tensor that it was.

    Unless `unsafe`, it must keep that tensor's shape and dtype.

    >>> layer = register_parametrization(torch.nn.Linear(2, 2), "weight", torch.nn.Softplus())
    >>> list(layer.state_dict()), bool(layer.weight.min() > 0)
    (['bias', 'parametrizations.weight.original'], True)
    """
    before = getattr(module, tensor_name, None)
    if not isinstance(before, Tensor):
        raise ValueError(
            f"Module '{module}' does not have a parameter, a buffer, or a parametrized element "
            f"with name '{tensor_name}'"
        )
    parametrization.train(module.training)
    known = _lists_of(module).get(tensor_name)
    facts = (before.shape, before.dtype)
    chain = ParametrizationList([parametrization], before) if known is None else known
    if not unsafe:
        after = chain() if known is None else parametrization(before)
        if (after.shape, after.dtype) != facts:
            raise ValueError(
                "Registering a parametrization may not change the shape or the dtype of the "
                f"tensor, unless `unsafe` flag is enabled: {facts} became "
                f"{after.shape, after.dtype}"
            )
    if known is not None:
        known.append(parametrization)
        return module
    delattr(module, tensor_name)
    if not is_parametrized(module):
        module.parametrizations = ModuleDict()
        module.__class__ = _parametrized(type(module))
    _lists_of(module)[tensor_name] = chain
    return module


def remove_parametrizations(
    module: Module, tensor_name: str, leave_parametrized: bool = True
) -> Module:
    """Make the tensor a plain one again: with its computed value, or else with its original."""
    if not is_parametrized(module, tensor_name):
        raise ValueError(f"Module {module} does not have a parametrization on {tensor_name}")
    chain = _lists_of(module)[tensor_name]
    tensor: Tensor = getattr(chain, chain._names_[0])
    if len(chain._names_) > 1 and not leave_parametrized:
        raise ValueError(
            "Cannot leave unparametrized (`leave_parametrized=False`) a tensor that is "
            "parametrized in terms of a sequence of tensors."
        )
    if len(chain._names_) > 1:
        value = chain()
        tensor = Parameter(value) if value.requires_grad else value
    elif leave_parametrized:
        tensor.data = chain().detach()
    del _lists_of(module)[tensor_name]
    if not is_parametrized(module):
        del module.parametrizations
        module.__class__ = type(module).__bases__[0]
    if isinstance(tensor, Parameter):
        module.register_parameter(tensor_name, tensor)
    else:
        module.register_buffer(tensor_name, tensor)
    return module


__getattr__ = refusing(__name__)
