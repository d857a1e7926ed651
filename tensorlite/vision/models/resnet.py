"""ResNet (He, Zhang, Ren and Sun, 2015): each block learns what to add to its input."""

from collections.abc import Callable, Sequence
from functools import partial

from ... import Tensor, nn
from ..._core.naming import refusing as _refusing
from .._naming import NamedAsTorchvision
from ._weights import WeightsEnum, builder, imagenet

__all__ = [
    "ResNet", "ResNet101_Weights", "ResNet152_Weights", "ResNet18_Weights", "ResNet34_Weights",
    "ResNet50_Weights", "resnet101", "resnet152", "resnet18", "resnet34", "resnet50",
]  # fmt: skip

_Norm = Callable[[int], nn.Module]


def conv3x3(
    in_planes: int, out_planes: int, stride: int = 1, groups: int = 1, dilation: int = 1
) -> nn.Conv2d:
    """It has no bias, because the batch norm after it would take that out again."""
    return nn.Conv2d(in_planes, out_planes, 3, stride, dilation, dilation, groups, bias=False)


def conv1x1(in_planes: int, out_planes: int, stride: int = 1) -> nn.Conv2d:
    """Mixes the channels of each pixel."""
    return nn.Conv2d(in_planes, out_planes, 1, stride, bias=False)


class BasicBlock(nn.Module, NamedAsTorchvision):
    """Two 3 x 3 convolutions. `downsample` gives the input the shape of their result."""

    expansion = 1

    def __init__(
        self,
        inplanes: int,
        planes: int,
        stride: int = 1,
        downsample: nn.Module | None = None,
        groups: int = 1,
        base_width: int = 64,
        dilation: int = 1,
        norm_layer: _Norm | None = None,
    ) -> None:
        super().__init__()
        if groups != 1 or base_width != 64:
            raise ValueError("BasicBlock only supports groups=1 and base_width=64")
        if dilation > 1:
            raise NotImplementedError("Dilation > 1 not supported in BasicBlock")
        norm = norm_layer or nn.BatchNorm2d
        self.conv1, self.bn1 = conv3x3(inplanes, planes, stride), norm(planes)
        self.relu = nn.ReLU(inplace=True)
        self.conv2, self.bn2 = conv3x3(planes, planes), norm(planes)
        self.downsample = downsample
        self.stride = stride

    def forward(self, x: Tensor) -> Tensor:
        change = self.relu(self.bn1(self.conv1(x)))
        return _added(self, x, self.bn2(self.conv2(change)))


class Bottleneck(nn.Module, NamedAsTorchvision):
    """A 3 x 3 convolution on few channels, between 1 x 1 ones that narrow and widen them."""

    expansion = 4

    def __init__(
        self,
        inplanes: int,
        planes: int,
        stride: int = 1,
        downsample: nn.Module | None = None,
        groups: int = 1,
        base_width: int = 64,
        dilation: int = 1,
        norm_layer: _Norm | None = None,
    ) -> None:
        super().__init__()
        norm = norm_layer or nn.BatchNorm2d
        narrow, wide = planes * base_width // 64 * groups, planes * self.expansion
        self.conv1, self.bn1 = conv1x1(inplanes, narrow), norm(narrow)
        self.conv2, self.bn2 = conv3x3(narrow, narrow, stride, groups, dilation), norm(narrow)
        self.conv3, self.bn3 = conv1x1(narrow, wide), norm(wide)
        self.relu = nn.ReLU(inplace=True)
        self.downsample = downsample
        self.stride = stride

    def forward(self, x: Tensor) -> Tensor:
        change = self.relu(self.bn1(self.conv1(x)))
        change = self.relu(self.bn2(self.conv2(change)))
        return _added(self, x, self.bn3(self.conv3(change)))


def _added(block: BasicBlock | Bottleneck, x: Tensor, change: Tensor) -> Tensor:
    """The skip connection, which ends every block."""
    change += x if block.downsample is None else block.downsample(x)
    result: Tensor = block.relu(change)
    return result


class ResNet(nn.Module, NamedAsTorchvision):
    """Four stages of blocks, with `layers[i]` blocks in each. The last layer is `fc`."""

    def __init__(
        self,
        block: type[BasicBlock | Bottleneck],
        layers: Sequence[int],
        num_classes: int = 1000,
        zero_init_residual: bool = False,
        groups: int = 1,
        width_per_group: int = 64,
        replace_stride_with_dilation: Sequence[bool] | None = None,
        norm_layer: _Norm | None = None,
    ) -> None:
        super().__init__()
        dilates = replace_stride_with_dilation or (False, False, False)
        if len(dilates) != 3:
            raise ValueError(
                f"replace_stride_with_dilation should be None or a 3-element tuple, got {dilates}"
            )
        self._norm_layer = norm_layer or nn.BatchNorm2d
        self.inplanes, self.dilation = 64, 1
        self.groups, self.base_width = groups, width_per_group

        self.conv1 = nn.Conv2d(3, 64, 7, stride=2, padding=3, bias=False)
        self.bn1 = self._norm_layer(64)
        self.relu = nn.ReLU(inplace=True)
        self.maxpool = nn.MaxPool2d(3, stride=2, padding=1)
        self.layer1 = self._make_layer(block, 64, layers[0])
        self.layer2 = self._make_layer(block, 128, layers[1], 2, dilates[0])
        self.layer3 = self._make_layer(block, 256, layers[2], 2, dilates[1])
        self.layer4 = self._make_layer(block, 512, layers[3], 2, dilates[2])
        self.avgpool = nn.AdaptiveAvgPool2d((1, 1))
        self.fc = nn.Linear(self.inplanes, num_classes)

        for module in self.modules():
            if isinstance(module, nn.Conv2d):
                nn.init.kaiming_normal_(module.weight, mode="fan_out", nonlinearity="relu")
            elif zero_init_residual and isinstance(module, (BasicBlock, Bottleneck)):
                # With its last norm at zero, a block starts by changing nothing.
                last = module.bn3 if isinstance(module, Bottleneck) else module.bn2
                for parameter in last.parameters():
                    nn.init.zeros_(parameter)

    def _make_layer(
        self,
        block: type[BasicBlock | Bottleneck],
        planes: int,
        blocks: int,
        stride: int = 1,
        dilate: bool = False,
    ) -> nn.Sequential:
        """A stage. Only its first block changes the shape."""
        norm, width, first_dilation = self._norm_layer, planes * block.expansion, self.dilation
        if dilate:
            self.dilation, stride = self.dilation * stride, 1
        downsample = None
        if stride != 1 or self.inplanes != width:
            downsample = nn.Sequential(conv1x1(self.inplanes, width, stride), norm(width))
        make = partial(block, groups=self.groups, base_width=self.base_width, norm_layer=norm)
        first = make(self.inplanes, planes, stride, downsample, dilation=first_dilation)
        self.inplanes = width
        others = [make(width, planes, dilation=self.dilation) for _ in range(blocks - 1)]
        return nn.Sequential(first, *others)

    def _forward_impl(self, x: Tensor) -> Tensor:
        """Subclasses written for torchvision call or override this."""
        x = self.maxpool(self.relu(self.bn1(self.conv1(x))))
        x = self.layer4(self.layer3(self.layer2(self.layer1(x))))
        logits: Tensor = self.fc(self.avgpool(x).flatten(1))
        return logits

    def forward(self, x: Tensor) -> Tensor:
        return self._forward_impl(x)


class ResNet18_Weights(WeightsEnum):
    IMAGENET1K_V1 = DEFAULT = imagenet("resnet18-f37072fd", 11689512, 69.758, 89.078)


class ResNet34_Weights(WeightsEnum):
    IMAGENET1K_V1 = DEFAULT = imagenet("resnet34-b627a593", 21797672, 73.314, 91.42)


class ResNet50_Weights(WeightsEnum):
    IMAGENET1K_V1 = imagenet("resnet50-0676ba61", 25557032, 76.13, 92.862)
    IMAGENET1K_V2 = DEFAULT = imagenet("resnet50-11ad3fa6", 25557032, 80.858, 95.434, resize=232)


class ResNet101_Weights(WeightsEnum):
    IMAGENET1K_V1 = imagenet("resnet101-63fe2227", 44549160, 77.374, 93.546)
    IMAGENET1K_V2 = DEFAULT = imagenet("resnet101-cd907fc2", 44549160, 81.886, 95.78, resize=232)


class ResNet152_Weights(WeightsEnum):
    IMAGENET1K_V1 = imagenet("resnet152-394f9c45", 60192808, 78.312, 94.046)
    IMAGENET1K_V2 = DEFAULT = imagenet("resnet152-f82ba261", 60192808, 82.284, 96.002, resize=232)


def _resnet(
    depth: int, choices: type[WeightsEnum], block: type[BasicBlock | Bottleneck], *layers: int
) -> Callable[..., ResNet]:
    summary = f"ResNet with {depth} layers."
    return builder(f"resnet{depth}", summary, choices, partial(ResNet, block, layers))


resnet18 = _resnet(18, ResNet18_Weights, BasicBlock, 2, 2, 2, 2)
resnet34 = _resnet(34, ResNet34_Weights, BasicBlock, 3, 4, 6, 3)
resnet50 = _resnet(50, ResNet50_Weights, Bottleneck, 3, 4, 6, 3)
resnet101 = _resnet(101, ResNet101_Weights, Bottleneck, 3, 4, 23, 3)
resnet152 = _resnet(152, ResNet152_Weights, Bottleneck, 3, 8, 36, 3)

__getattr__ = _refusing(__name__)
