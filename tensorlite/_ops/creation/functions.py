"""This family's top-level names."""

from .like import *
from .options import get_default_device as get_default_device
from .options import set_default_device as set_default_device
from .vandermonde import *
