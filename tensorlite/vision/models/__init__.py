"""AlexNet, VGG and ResNet, with random weights or with those that were trained on ImageNet."""

from ..._core.naming import export as _export
from ..._core.naming import refusing as _refusing
from ._weights import ImageClassification as ImageClassification
from ._weights import Weights as Weights
from ._weights import WeightsEnum as WeightsEnum
from .alexnet import *
from .resnet import *
from .vgg import *

_export(globals())
__getattr__ = _refusing(__name__)
