"""This family's top-level names."""

from .activations import *
from .arithmetic import *
from .blends import *
from .clamping import *
from .comparison import *
from .division import *
from .exponentials import *
from .logic import *
from .powers import *
from .rounding import *
from .selection import *
from .signs import *
from .special_functions import *
from .trigonometry import *
from .typings import *
