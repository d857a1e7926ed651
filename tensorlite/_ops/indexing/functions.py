"""This family's top-level names."""

from .advanced import *
from .elements import *
from .masks import *
from .parts import *
from .reducing import *
from .slices import *
