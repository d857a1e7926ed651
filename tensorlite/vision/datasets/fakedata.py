"""A data set of noise."""

from __future__ import annotations

import tensorlite as torch

from ..transforms.functional import to_pil_image
from .vision import Sample, Transform, VisionDataset


class FakeData(VisionDataset):
    """Random PIL images with random classes, to try a model without any files.

    A sample depends only on its index plus `random_offset`.

    >>> image, target = FakeData(image_size=(3, 4, 5))[0]
    >>> image.size, image.mode
    ((5, 4), 'RGB')
    """

    def __init__(
        self,
        size: int = 1000,
        image_size: tuple[int, int, int] = (3, 224, 224),
        num_classes: int = 10,
        transform: Transform | None = None,
        target_transform: Transform | None = None,
        random_offset: int = 0,
    ) -> None:
        super().__init__(transform=transform, target_transform=target_transform)
        self.size = size
        self.image_size = image_size
        self.num_classes = num_classes
        self.random_offset = random_offset

    def __getitem__(self, index: int) -> Sample:
        if index >= len(self):
            raise IndexError(f"{type(self).__name__} index out of range")
        generator = torch.Generator().manual_seed(int(index) + self.random_offset)
        noise = torch.randn(self.image_size, generator=generator)
        target = torch.randint(self.num_classes, (1,), generator=generator)[0]
        image, label = self._transformed_(to_pil_image(noise), target)
        return image, label.item() if isinstance(label, torch.Tensor) and not label.ndim else label

    def __len__(self) -> int:
        return self.size
