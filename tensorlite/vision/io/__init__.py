"""Reading image files straight into tensors."""

from ..._core.naming import refusing as _refusing
from .image import ImageReadMode, decode_image, read_file, read_image

__all__ = ["ImageReadMode", "decode_image", "read_file", "read_image"]

__getattr__ = _refusing(__name__)
