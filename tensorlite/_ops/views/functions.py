"""This family's top-level names."""

from .facts import *
from .reordering import *
from .reshaping import *
from .slicing import *
from .splitting import *
from .stretching import *
