"""Transforms that run other transforms, or a function of the user's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .._classes.base import Params, happens
from .._classes.pipelines import Step
from ._transform import Transform


class Compose(Transform):
    """Run the transforms one after the other, on all the arguments."""

    def __init__(self, transforms: Sequence[Step]) -> None:
        super().__init__()
        if callable(transforms) and not hasattr(transforms, "__len__"):
            raise TypeError("Argument transforms should be a sequence of callables")
        if not transforms:
            raise ValueError("Pass at least one transform")
        self.transforms = transforms

    def forward(self, *inputs: Any) -> Any:
        has_several = len(inputs) > 1
        sample = inputs if has_several else inputs[0]
        for transform in self.transforms:
            sample = transform(*sample) if has_several else transform(sample)
        return sample

    def extra_repr(self) -> str:
        return "\n".join(f"    {transform}" for transform in self.transforms)


class RandomApply(Compose):
    """With probability `p` run all the transforms, and otherwise none."""

    def __init__(self, transforms: Sequence[Step], p: float = 0.5) -> None:
        super().__init__(transforms)
        self.p = p

    def forward(self, *inputs: Any) -> Any:
        if happens(self.p):
            return super().forward(*inputs)
        return inputs if len(inputs) > 1 else inputs[0]


class Lambda(Transform):
    """A function of your own, for the parts of a sample that have one of `types`, or for all."""

    def __init__(self, lambd: Step, *types: type) -> None:
        super().__init__()
        self.lambd = lambd
        self.types = types or (object,)

    def _takes_(self, leaf: object) -> bool:
        return isinstance(leaf, self.types)

    def transform(self, inpt: Any, params: Params) -> Any:
        return self.lambd(inpt)

    def extra_repr(self) -> str:
        types = f"types={[kind.__name__ for kind in self.types]}"
        return ", ".join(filter(None, [getattr(self.lambd, "__name__", None), types]))
