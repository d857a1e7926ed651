"""What `tensorlite.vision` does in a browser that has not installed Pillow."""

import tempfile

import tensorlite as torch
from tensorlite.vision import datasets, models
from tensorlite.vision.transforms import v2

torch.manual_seed(0)
steps = [v2.RandomCrop(40, 4, padding_mode="reflect"), v2.RandomRotation(20), v2.Resize(32)]
image = v2.Compose([*steps, v2.ToDtype(torch.float32, scale=True)])(torch.ones(3, 40, 40).byte())
model = models.ResNet(models.resnet.BasicBlock, [1, 1, 1, 1], num_classes=3).eval()
print(model(image[None]).shape)

datasets.MNIST.mirrors = ["http://127.0.0.1:0/"]
try:
    datasets.MNIST(tempfile.mkdtemp(), download=True)
except RuntimeError as error:
    print("in a browser" in str(error), "put them in" in str(error))
