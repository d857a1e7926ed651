"""This family's top-level names."""

from .constant import *
from .from_data import *
from .generator import *
from .random import *
from .ranges import *
from .triangles import *
from .typed import *
