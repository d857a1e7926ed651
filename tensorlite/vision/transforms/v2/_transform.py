"""What `v2` adds: a call may hold several images, and other things that pass through."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import Any

from .... import Tensor
from ... import tv_tensors
from ..._pillow import is_pil_image
from .._classes.base import ImageTransform, Params
from .._functions.images import Interpolation, as_mode

# A sample can be anything, and the result has its structure. Hence `Any`.


class Transform(ImageTransform):
    """The base of the `v2` transforms. Write `transform`, and `make_params` if it is random.

    The arguments may be nested in lists, tuples and dicts. Every PIL image and `tv_tensors.Image`
    gets the same change. If there is none, the first plain tensor is taken for the image.

    >>> class Double(Transform):
    ...     def transform(self, inpt, params):
    ...         return inpt * 2
    >>> Double()(torch.ones(1, 1, 1), {"label": torch.tensor(3)})
    (tensor([[[2.]]]), {'label': tensor(3)})
    """

    _in_bytes_ = True

    def forward(self, *inputs: Any) -> Any:
        sample = inputs if len(inputs) > 1 else inputs[0]
        leaves = list(_leaves(sample))
        places = self._places_of_images_(leaves)
        params = self.make_params([leaves[place] for place in places])
        for place in places:
            leaves[place] = self._result_(leaves[place], params)
        return _rebuilt(sample, iter(leaves))

    def _result_(self, image: object, params: Params) -> object:
        return self.transform(image, params)

    def _takes_(self, leaf: object) -> bool:
        return isinstance(leaf, Tensor) or is_pil_image(leaf)

    def _places_of_images_(self, leaves: list[object]) -> list[int]:
        plain = [place for place, leaf in enumerate(leaves) if _is_plain_tensor(leaf)]
        has_image = any(isinstance(leaf, tv_tensors.Image) or is_pil_image(leaf) for leaf in leaves)
        labels = plain if has_image else plain[1:]
        return [p for p, leaf in enumerate(leaves) if p not in labels and self._takes_(leaf)]

    def _kept_(self, interpolation: Interpolation) -> Interpolation:
        as_mode(interpolation)
        return interpolation

    def extra_repr(self) -> str:
        return ", ".join(
            f"{name}={value}"
            for name, value in vars(self).items()
            if not name.startswith("_") and name != "training"
            if isinstance(value, (int, float, str, tuple, list, Enum))
        )


class KeepsImages(Transform):
    """Ops on a `tv_tensors.Image` give plain tensors, so this marks its results again."""

    def _result_(self, image: object, params: Params) -> object:
        result = self.transform(image, params)
        if isinstance(image, tv_tensors.Image) and _is_plain_tensor(result):
            return result.as_subclass(tv_tensors.Image)
        return result


def _is_plain_tensor(leaf: object) -> bool:
    return isinstance(leaf, Tensor) and not isinstance(leaf, tv_tensors.Image)


def _leaves(sample: object) -> Iterator[object]:
    if isinstance(sample, (dict, list, tuple)):
        for part in sample.values() if isinstance(sample, dict) else sample:
            yield from _leaves(part)
    else:
        yield sample


def _rebuilt(sample: Any, leaves: Iterator[object]) -> object:
    """The containers of `sample`, with new leaves."""
    if isinstance(sample, dict):
        result = sample.copy()
        result.update({key: _rebuilt(part, leaves) for key, part in sample.items()})
        return result
    if isinstance(sample, (list, tuple)):
        parts = [_rebuilt(part, leaves) for part in sample]
        return getattr(sample, "_make", type(sample))(parts)
    return next(leaves)
