"""Letting `type(dataset)` and `type(model)` print torchvision's names."""

from .._core.mirroring import Mirrored

_PACKAGE = "tensorlite.vision"


class NamedAsTorchvision(Mirrored):
    """A subclass in `tensorlite.vision.x` prints as `torchvision.x`. A user's keeps its name."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.__module__.startswith(f"{_PACKAGE}."):
            cls._torch_name = f"torchvision{cls.__module__.removeprefix(_PACKAGE)}.{cls.__name__}"
