"""A module's state as a flat dictionary of tensors, and back."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..._autograd.modes import no_grad
from ..._core.errors import warn
from ..._tensor import Tensor
from ..parameter import Parameter, is_lazy
from .tree import Tree

StateDict = dict[str, Any]  # tensors, and whatever `get_extra_state` returns

_EXTRA = "_extra_state"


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
    """The part of `Module` that saves and restores it.

    A subclass may define `get_extra_state()` and `set_extra_state(state)` to save other things
    too, and may override `_save_to_state_dict` and `_load_from_state_dict`.
    """

    _version = 1  # of the layer's entries in a state dict
    _former_keys_: tuple[tuple[str, str], ...] = ()  # (old, new): what it loads under another name

    def _own_state_(self) -> dict[str, Tensor]:
        skipped = self._non_persistent_buffers_set
        buffers = [item for item in self._buffers.items() if item[0] not in skipped]
        members = [*self._parameters.items(), *buffers]
        return {name: tensor for name, tensor in members if tensor is not None}

    def state_dict(
        self,
        *,
        destination: StateDict | None = None,
        prefix: str = "",
        keep_vars: bool = False,
    ) -> StateDict:
        """The parameters and persistent buffers by dotted name. They share the module's storage.

        Args:
            destination: a dict to fill.
            prefix: goes before each name.
            keep_vars: give the parameters themselves, not detached.

        They are no copies, so training changes them. To keep a snapshot, use `copy.deepcopy`.

        >>> list(torch.nn.Linear(2, 3).state_dict())
        ['weight', 'bias']
        """
        if destination is None:
            destination = OrderedDict()
            vars(destination)["_metadata"] = OrderedDict()
        metadata = getattr(destination, "_metadata", None)
        if metadata is not None:
            metadata[prefix[:-1]] = {"version": self._version}
        self._save_to_state_dict(destination, prefix, keep_vars)
        for name, child in self._modules.items():
            if child is not None:
                child.state_dict(
                    destination=destination, prefix=f"{prefix}{name}.", keep_vars=keep_vars
                )
        return destination

    def _save_to_state_dict(self, destination: StateDict, prefix: str, keep_vars: bool) -> None:
        """Add this module's own entries."""
        for name, tensor in self._own_state_().items():
            destination[prefix + name] = tensor if keep_vars or is_lazy(tensor) else tensor.detach()
        if get_extra := getattr(type(self), "get_extra_state", None):
            destination[prefix + _EXTRA] = get_extra(self)

    def _optional_state_(self, version: int) -> tuple[str, ...]:
        """The entries that a state dict of this version may lack."""
        return ()

    def load_state_dict(
        self, state_dict: Mapping[str, object], strict: bool = True, assign: bool = False
    ) -> IncompatibleKeys:
        """Copy the values in. If that cannot be done, say why and change nothing.

        Unless `strict`, keys may be missing or left over. With `assign`, the module takes the
        tensors themselves, and so their dtypes.

        `state_dict` is a dict of tensors, such as `torch.load` gives, and not a path. It fails if a
        shape differs from the model's.

        >>> torch.nn.Linear(3, 2).load_state_dict(torch.nn.Linear(3, 2).state_dict())
        <All keys matched successfully>
        """
        if not isinstance(state_dict, Mapping):
            raise TypeError(f"Expected state_dict to be dict-like, got {type(state_dict)}.")
        # A rehearsal finds every fault first, but it would run an override twice.
        plain = Stateful._load_from_state_dict
        if all(type(module)._load_from_state_dict is plain for module in self.modules()):
            self._load_tree_(state_dict, strict, rehearsal=True, assign_to_params_buffers=assign)
        return self._load_tree_(state_dict, strict, assign_to_params_buffers=assign)

    def _load_tree_(
        self, state_dict: Mapping[str, object], strict: bool, **options: bool
    ) -> IncompatibleKeys:
        metadata = getattr(state_dict, "_metadata", {})
        result = IncompatibleKeys([], [])
        misfits: list[str] = []

        def visit(module: Stateful, entries: StateDict, prefix: str) -> None:
            for old, new in module._former_keys_:
                if prefix + old in entries:
                    entries[prefix + new] = entries.pop(prefix + old)
            notes = {**metadata.get(prefix[:-1], {}), **options}
            module._load_from_state_dict(entries, prefix, notes, True, *result, misfits)
            for name, child in module._modules.items():
                if child is not None:
                    path = f"{prefix}{name}."
                    visit(child, {k: v for k, v in entries.items() if k.startswith(path)}, path)

        visit(self, {str(key): value for key, value in state_dict.items()}, "")
        problems = [
            f"{kind} key(s) in state_dict: " + ", ".join(f'"{key}"' for key in keys) + ". "
            for kind, keys in zip(("Missing", "Unexpected"), result, strict=True)
            if strict and keys
        ]
        if problems or misfits:
            heading = f"Error(s) in loading state_dict for {type(self).__name__}:"
            raise RuntimeError("\n\t".join([heading, *problems, *misfits]))
        return result

    def _load_from_state_dict(
        self,
        state_dict: StateDict,
        prefix: str,
        local_metadata: dict[str, int],
        strict: bool,
        missing_keys: list[str],
        unexpected_keys: list[str],
        error_msgs: list[str],
    ) -> None:
        """Take this module's own entries, and add what is wrong with them to the three lists."""
        own, set_extra = self._own_state_(), getattr(type(self), "set_extra_state", None)
        names = [*own, _EXTRA] if set_extra else list(own)
        optional = self._optional_state_(local_metadata.get("version", 1))
        assign = bool(local_metadata.get("assign_to_params_buffers"))
        for name in names:
            key = prefix + name
            if key not in state_dict:
                if strict and name not in optional:
                    missing_keys.append(key)
            elif name in own and (problem := _misfit(key, state_dict[key], own[name], assign)):
                error_msgs.append(problem)
            elif local_metadata.get("rehearsal"):
                continue
            elif set_extra and name == _EXTRA:
                set_extra(self, state_dict[key])
            else:
                _restore(self, name, key, state_dict[key], assign)
        for key in state_dict:
            name, dot, _ = key.removeprefix(prefix).partition(".")
            is_known = self._modules.get(name) is not None if dot else name in names
            if strict and key.startswith(prefix) and not is_known:
                unexpected_keys.append(key)


def _misfit(key: str, value: object, current: Tensor, assign: bool) -> str | None:
    if not isinstance(value, Tensor):
        return (
            f'While copying the parameter named "{key}", expected torch.Tensor or Tensor-like '
            f"object from checkpoint but received {type(value)}"
        )
    if is_lazy(current):  # it takes any shape
        return None
    if value.shape != current.shape and (value.shape, current.shape) != ((1,), ()):
        return (
            f"size mismatch for {key}: copying a param with shape {value.shape} from checkpoint, "
            f"the shape in current model is {current.shape}."
        )
    if value.is_meta and not (assign or current.is_meta):
        return f'While copying the parameter "{key}": Cannot copy out of meta tensor; no data!'
    return None


def _restore(owner: Stateful, name: str, key: str, value: Tensor, assign: bool) -> None:
    current: Tensor = getattr(owner, name)
    if is_lazy(current):
        if is_lazy(value):
            return
        current.materialize(value.shape)
    if value.shape != current.shape:  # old files hold a scalar as one element
        value = value.view(())
    if not assign:
        if current.is_meta and not value.is_meta:
            warn(
                f"for {key}: copying from a non-meta parameter in the checkpoint to a meta "
                "parameter in the current model, which is a no-op. Did you mean assign=True?"
            )
        with no_grad():
            current.copy_(value)
    elif isinstance(current, Parameter):
        # A parameter is taken as it is, so that weights which were tied stay so.
        kept = value if isinstance(value, Parameter) else Parameter(value, current.requires_grad)
        setattr(owner, name, kept.requires_grad_(current.requires_grad))
    else:
        setattr(owner, name, value)
