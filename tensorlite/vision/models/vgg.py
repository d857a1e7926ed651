"""VGG (Simonyan and Zisserman, 2014): five stages of 3 x 3 convolutions, each ending in a pool."""

from collections.abc import Callable, Sequence

from ... import Tensor, nn
from ..._core.naming import refusing as _refusing
from .._naming import NamedAsTorchvision
from ._weights import WeightsEnum, builder, imagenet

__all__ = [
    "VGG", "VGG11_BN_Weights", "VGG11_Weights", "VGG13_BN_Weights", "VGG13_Weights",
    "VGG16_BN_Weights", "VGG16_Weights", "VGG19_BN_Weights", "VGG19_Weights", "vgg11", "vgg11_bn",
    "vgg13", "vgg13_bn", "vgg16", "vgg16_bn", "vgg19", "vgg19_bn",
]  # fmt: skip

_WIDTHS = (64, 128, 256, 512, 512)
# How many convolutions each stage has, by the depth of the whole network.
_REPEATS = {11: (1, 1, 2, 2, 2), 13: (2, 2, 2, 2, 2), 16: (2, 2, 3, 3, 3), 19: (2, 2, 4, 4, 4)}


class VGG(nn.Module, NamedAsTorchvision):
    """`features`, which must give 512 channels, and then three linear layers."""

    def __init__(
        self,
        features: nn.Module,
        num_classes: int = 1000,
        init_weights: bool = True,
        dropout: float = 0.5,
    ) -> None:
        super().__init__()
        self.features = features
        self.avgpool = nn.AdaptiveAvgPool2d((7, 7))
        self.classifier = nn.Sequential(
            *(nn.Linear(512 * 7 * 7, 4096), nn.ReLU(inplace=True), nn.Dropout(dropout)),
            *(nn.Linear(4096, 4096), nn.ReLU(inplace=True), nn.Dropout(dropout)),
            nn.Linear(4096, num_classes),
        )
        for layer in self.modules() if init_weights else ():
            if isinstance(layer, nn.Conv2d):
                nn.init.kaiming_normal_(layer.weight, mode="fan_out", nonlinearity="relu")
            elif isinstance(layer, nn.Linear):
                nn.init.normal_(layer.weight, std=0.01)
            if isinstance(layer, (nn.Conv2d, nn.Linear)) and layer.bias is not None:
                nn.init.zeros_(layer.bias)

    def forward(self, x: Tensor) -> Tensor:
        logits: Tensor = self.classifier(self.avgpool(self.features(x)).flatten(1))
        return logits


def _features(repeats: Sequence[int], batch_norm: bool) -> nn.Sequential:
    layers, channels = nn.Sequential(), 3
    for width, count in zip(_WIDTHS, repeats, strict=True):
        for _ in range(count):
            layers.append(nn.Conv2d(channels, width, 3, padding=1))
            if batch_norm:
                layers.append(nn.BatchNorm2d(width))
            layers.append(nn.ReLU(inplace=True))
            channels = width
        layers.append(nn.MaxPool2d(2, 2))
    return layers


def _vgg(depth: int, choices: type[WeightsEnum], batch_norm: bool = False) -> Callable[..., VGG]:
    return builder(
        f"vgg{depth}{'_bn' * batch_norm}",
        f"VGG with {depth} layers{' and batch norm' * batch_norm}.",
        choices,
        lambda **options: VGG(_features(_REPEATS[depth], batch_norm), **options),
        with_weights={"init_weights": False},
    )


class VGG11_Weights(WeightsEnum):
    IMAGENET1K_V1 = DEFAULT = imagenet("vgg11-8a719046", 132863336, 69.02, 88.628)


class VGG11_BN_Weights(WeightsEnum):
    IMAGENET1K_V1 = DEFAULT = imagenet("vgg11_bn-6002323d", 132868840, 70.37, 89.81)


class VGG13_Weights(WeightsEnum):
    IMAGENET1K_V1 = DEFAULT = imagenet("vgg13-19584684", 133047848, 69.928, 89.246)


class VGG13_BN_Weights(WeightsEnum):
    IMAGENET1K_V1 = DEFAULT = imagenet("vgg13_bn-abd245e5", 133053736, 71.586, 90.374)


class VGG16_Weights(WeightsEnum):
    IMAGENET1K_V1 = DEFAULT = imagenet("vgg16-397923af", 138357544, 71.592, 90.382)


class VGG16_BN_Weights(WeightsEnum):
    IMAGENET1K_V1 = DEFAULT = imagenet("vgg16_bn-6c64b313", 138365992, 73.36, 91.516)


class VGG19_Weights(WeightsEnum):
    IMAGENET1K_V1 = DEFAULT = imagenet("vgg19-dcbb9e9d", 143667240, 72.376, 90.876)


class VGG19_BN_Weights(WeightsEnum):
    IMAGENET1K_V1 = DEFAULT = imagenet("vgg19_bn-c79401a0", 143678248, 74.218, 91.842)


vgg11 = _vgg(11, VGG11_Weights)
vgg11_bn = _vgg(11, VGG11_BN_Weights, batch_norm=True)
vgg13 = _vgg(13, VGG13_Weights)
vgg13_bn = _vgg(13, VGG13_BN_Weights, batch_norm=True)
vgg16 = _vgg(16, VGG16_Weights)
vgg16_bn = _vgg(16, VGG16_BN_Weights, batch_norm=True)
vgg19 = _vgg(19, VGG19_Weights)
vgg19_bn = _vgg(19, VGG19_BN_Weights, batch_norm=True)

__getattr__ = _refusing(__name__)
