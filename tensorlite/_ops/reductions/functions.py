"""This family's top-level names."""

from .exponentials import *
from .extremes import *
from .norms import *
from .scans import *
from .sorting import *
from .spread import *
from .sums import *
from .truth import *
