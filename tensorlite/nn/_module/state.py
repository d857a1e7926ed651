"""A module's state as a flat dictionary of tensors, and back."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Mapping
from typing import NamedTuple

from ..._autograd.modes import no_grad
from ..._tensor import Tensor
from ..parameter import Parameter
from .tree import Tree


class IncompatibleKeys(NamedTuple):
    """What `load_state_dict` returns."""

    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not (self.missing_keys or self.unexpected_keys):
            return "<All keys matched successfully>"
        return (
            f"_IncompatibleKeys(missing_keys={self.missing_keys}, "
            f"unexpected_keys={self.unexpected_keys})"
        )


class Stateful(Tree):
    """The part of `Module` that saves and restores it."""

    _version = 1  # of the layer's entries in a state dict

    def _own_state(self) -> dict[str, Tensor]:
        skipped = self._non_persistent_buffers_set
        buffers = [item for item in self._buffers.items() if item[0] not in skipped]
        members = [*self._parameters.items(), *buffers]
        return {name: tensor for name, tensor in members if tensor is not None}

    def state_dict(
        self,
        *,
        destination: dict[str, Tensor] | None = None,
        prefix: str = "",
        keep_vars: bool = False,
    ) -> dict[str, Tensor]:
        """The parameters and persistent buffers by dotted name. They share the module's storage.

        >>> list(torch.nn.Linear(2, 3).state_dict())
        ['weight', 'bias']
        """
        if destination is None:
            destination = OrderedDict()
            vars(destination)["_metadata"] = OrderedDict()
        metadata = getattr(destination, "_metadata", None)
        if metadata is not None:
            metadata[prefix[:-1]] = {"version": self._version}
        for name, tensor in self._own_state().items():
            destination[prefix + name] = tensor if keep_vars else tensor.detach()
        for name, child in self._modules.items():
            if child is not None:
                child.state_dict(
                    destination=destination, prefix=f"{prefix}{name}.", keep_vars=keep_vars
                )
        return destination

    def _optional_state(self, version: int) -> tuple[str, ...]:
        """The entries that a state dict of this version may lack."""
        return ()

    def load_state_dict(
        self, state_dict: Mapping[str, Tensor], strict: bool = True, assign: bool = False
    ) -> IncompatibleKeys:
        """Copy the values in. If that cannot be done, say why and change nothing.

        Unless `strict`, keys may be missing or left over. With `assign`, the module takes the
        tensors themselves, and so their dtypes.
        """
        if not isinstance(state_dict, Mapping):
            raise TypeError(f"Expected state_dict to be dict-like, got {type(state_dict)}.")
        slots, missing = self._match_state_keys(state_dict)
        result = IncompatibleKeys(missing, self._unexpected_state_keys(state_dict, slots))
        problems = [
            f"{kind} key(s) in state_dict: " + ", ".join(f'"{key}"' for key in keys) + ". "
            for kind, keys in zip(("Missing", "Unexpected"), result, strict=True)
            if strict and keys
        ]
        for key, (owner, name) in slots.items():
            if problem := _misfit(key, state_dict[key], getattr(owner, name)):
                problems.append(problem)
        if problems:
            heading = f"Error(s) in loading state_dict for {type(self).__name__}:"
            raise RuntimeError("\n\t".join([heading, *problems]))
        with no_grad():
            for key, (owner, name) in slots.items():
                _restore(owner, name, state_dict[key], assign)
        return result

    def _match_state_keys(
        self, state_dict: Mapping[str, Tensor]
    ) -> tuple[dict[str, tuple[Stateful, str]], list[str]]:
        """The owner and name for each key that is present, and the keys that are not."""
        metadata = getattr(state_dict, "_metadata", {})
        slots: dict[str, tuple[Stateful, str]] = {}
        missing = []
        for path, module in self.named_modules(remove_duplicate=False):
            optional = module._optional_state(metadata.get(path, {}).get("version", 1))
            for name in module._own_state():
                key = f"{path}.{name}" if path else name
                if key in state_dict:
                    slots[key] = module, name
                elif name not in optional:
                    missing.append(key)
        return slots, missing

    def _unexpected_state_keys(
        self, state_dict: Mapping[str, Tensor], known: Mapping[str, object]
    ) -> list[str]:
        """The keys left over, in the order of the modules that they would belong to."""
        order = {path: i for i, (path, _) in enumerate(self.named_modules(remove_duplicate=False))}

        def owner_position(key: str) -> int:
            path = str(key).rpartition(".")[0]
            return order[path] if path in order else owner_position(path)

        return sorted((key for key in state_dict if key not in known), key=owner_position)


def _misfit(key: str, value: object, current: Tensor) -> str | None:
    if not isinstance(value, Tensor):
        return (
            f'While copying the parameter named "{key}", expected torch.Tensor or Tensor-like '
            f"object from checkpoint but received {type(value)}"
        )
    if value.shape != current.shape and (value.shape, current.shape) != ((1,), ()):
        return (
            f"size mismatch for {key}: copying a param with shape {value.shape} from checkpoint, "
            f"the shape in current model is {current.shape}."
        )
    return None


def _restore(owner: Stateful, name: str, value: Tensor, assign: bool) -> None:
    current: Tensor = getattr(owner, name)
    if value.shape != current.shape:  # old files hold a scalar as one element
        value = value.view(())
    if not assign:
        current.copy_(value)
    elif isinstance(current, Parameter):
        setattr(owner, name, Parameter(value, current.requires_grad))
    else:
        setattr(owner, name, value)
