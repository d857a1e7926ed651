"""Pretrained weights: where each file is, how it wants its images, and building a model with it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import partial
from importlib.resources import files
from typing import Any, TypeVar

from ... import Tensor, hub, nn
from ..._core.errors import warn
from ..transforms import functional as F
from ..transforms._functions.images import Picture

_Model = TypeVar("_Model", bound=nn.Module)
_CATEGORIES = files(__package__).joinpath("imagenet_classes.txt").read_text("utf-8").splitlines()


class ImageClassification(nn.Module):
    """Resize, crop and normalise an image or a batch, as the weights were tested."""

    def __init__(
        self,
        *,
        crop_size: int = 224,
        resize_size: int = 256,
        mean: tuple[float, ...] = (0.485, 0.456, 0.406),
        std: tuple[float, ...] = (0.229, 0.224, 0.225),
        interpolation: F.InterpolationMode = F.InterpolationMode.BILINEAR,
        antialias: bool | None = True,
    ) -> None:
        super().__init__()
        self.crop_size = [crop_size]
        self.resize_size = [resize_size]
        self.mean = list(mean)
        self.std = list(std)
        self.interpolation = interpolation
        self.antialias = antialias

    def forward(self, img: Picture) -> Tensor:
        img = F.resize(img, self.resize_size, self.interpolation, antialias=self.antialias)
        img = F.center_crop(img, self.crop_size)
        pixels = img if isinstance(img, Tensor) else F.pil_to_tensor(img)
        return F.normalize(F.convert_image_dtype(pixels), self.mean, self.std)

    def __repr__(self) -> str:
        names = ("crop_size", "resize_size", "mean", "std", "interpolation")
        lines = [f"    {name}={getattr(self, name)}\n" for name in names]
        return f"{type(self).__name__}(\n{''.join(lines)})"


@dataclass(eq=False)
class Weights:
    """A file of weights, the maker of its transform, and facts such as `meta["categories"]`."""

    url: str
    transforms: Callable[..., nn.Module]
    meta: dict[str, Any]


def imagenet(file: str, num_params: int, top1: float, top5: float, resize: int = 256) -> Weights:
    """One of torchvision's files, with the accuracy that torchvision reports for it."""
    return Weights(
        f"https://download.pytorch.org/models/{file}.pth",
        partial(ImageClassification, crop_size=224, resize_size=resize),
        {
            "categories": _CATEGORIES,
            "num_params": num_params,
            "_metrics": {"ImageNet-1K": {"acc@1": top1, "acc@5": top5}},
        },
    )


class WeightsEnum(Enum):
    """The pretrained weights of one model. `DEFAULT` is the best of them."""

    _value_: Weights

    @classmethod
    def verify(cls, obj: object) -> WeightsEnum | None:
        """The member that `obj` is or names."""
        if isinstance(obj, str):
            return cls[obj.removeprefix(f"{cls.__name__}.")]
        if obj is None or isinstance(obj, cls):
            return obj
        raise TypeError(
            f"Invalid Weight class provided; expected {cls.__name__} but received "
            f"{type(obj).__name__}."
        )

    @property
    def url(self) -> str:
        return self._value_.url

    @property
    def transforms(self) -> Callable[..., nn.Module]:
        """Call this for the transform that prepares an image for these weights."""
        return self._value_.transforms

    @property
    def meta(self) -> dict[str, Any]:
        return self._value_.meta

    def get_state_dict(
        self, progress: bool = True, check_hash: bool = True
    ) -> Mapping[str, Tensor]:
        """Load the file from `hub.get_dir()`, downloading it first if it is not there."""
        state: Mapping[str, Tensor] = hub.load_state_dict_from_url(
            self.url, progress=progress, check_hash=check_hash
        )
        return state

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    def __reduce_ex__(self, protocol: object) -> tuple[object, ...]:
        return getattr, (type(self), self.name)


def builder(
    name: str,
    summary: str,
    choices: type[WeightsEnum],
    make: Callable[..., _Model],
    with_weights: Mapping[str, object] | None = None,
) -> Callable[..., _Model]:
    """The function, such as `resnet18`, that calls `make` and loads one of `choices` if asked.

    `with_weights` are keywords that `make` gets only then.
    """

    def build(
        weights: WeightsEnum | str | bool | None = None,
        progress: bool = True,
        *,
        pretrained: bool | None = None,
        **kwargs: object,
    ) -> _Model:
        chosen = _chosen(choices, weights, pretrained)
        if chosen is None:
            return make(**kwargs)
        classes = len(chosen.meta["categories"])
        if kwargs.get("num_classes", classes) != classes:
            raise ValueError(
                f"The parameter 'num_classes' expected value {classes} but got "
                f"{kwargs['num_classes']} instead."
            )
        state = chosen.get_state_dict(progress)
        model = make(**{**kwargs, **(with_weights or {})})
        model.load_state_dict(state)
        return model

    build.__name__ = build.__qualname__ = name
    build.__module__ = choices.__module__
    build.__doc__ = (
        f"{summary}\n\n`weights` is a member of `{choices.__name__}` or its name, such as "
        '"DEFAULT". Without it the weights are random.\nOther keywords, such as `num_classes`, go '
        "to the model's class."
    )
    return build


def _chosen(choices: type[WeightsEnum], weights: object, pretrained: object) -> WeightsEnum | None:
    """Reads the older `pretrained=True` too, which always meant the first weights."""
    if pretrained is not None:
        if weights is not None:
            raise TypeError("pass either weights or the older pretrained, and not both")
        warn(
            "The parameter 'pretrained' is deprecated since 0.13 and may be removed in the future, "
            "please use 'weights' instead."
        )
        weights = pretrained if isinstance(pretrained, WeightsEnum) else bool(pretrained)
    if isinstance(weights, bool):
        return choices["IMAGENET1K_V1"] if weights else None
    return choices.verify(weights)
