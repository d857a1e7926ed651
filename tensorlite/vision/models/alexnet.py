"""AlexNet, in the one-GPU form of Krizhevsky's "One weird trick" (2014)."""

from ... import Tensor, nn
from ..._core.naming import refusing as _refusing
from .._naming import NamedAsTorchvision
from ._weights import WeightsEnum, builder, imagenet

__all__ = ["AlexNet", "AlexNet_Weights", "alexnet"]


class AlexNet(nn.Module, NamedAsTorchvision):
    """Five convolutions and three linear layers. An image needs at least 63 x 63 pixels."""

    def __init__(self, num_classes: int = 1000, dropout: float = 0.5) -> None:
        super().__init__()
        self.features = nn.Sequential(
            *(nn.Conv2d(3, 64, 11, stride=4, padding=2), nn.ReLU(inplace=True), nn.MaxPool2d(3, 2)),
            *(nn.Conv2d(64, 192, 5, padding=2), nn.ReLU(inplace=True), nn.MaxPool2d(3, 2)),
            *(nn.Conv2d(192, 384, 3, padding=1), nn.ReLU(inplace=True)),
            *(nn.Conv2d(384, 256, 3, padding=1), nn.ReLU(inplace=True)),
            *(nn.Conv2d(256, 256, 3, padding=1), nn.ReLU(inplace=True), nn.MaxPool2d(3, 2)),
        )
        self.avgpool = nn.AdaptiveAvgPool2d((6, 6))
        self.classifier = nn.Sequential(
            *(nn.Dropout(dropout), nn.Linear(256 * 6 * 6, 4096), nn.ReLU(inplace=True)),
            *(nn.Dropout(dropout), nn.Linear(4096, 4096), nn.ReLU(inplace=True)),
            nn.Linear(4096, num_classes),
        )

    def forward(self, x: Tensor) -> Tensor:
        logits: Tensor = self.classifier(self.avgpool(self.features(x)).flatten(1))
        return logits


class AlexNet_Weights(WeightsEnum):
    IMAGENET1K_V1 = DEFAULT = imagenet("alexnet-owt-7be5be79", 61100840, 56.522, 79.066)


alexnet = builder("alexnet", "AlexNet.", AlexNet_Weights, AlexNet)

__getattr__ = _refusing(__name__)
