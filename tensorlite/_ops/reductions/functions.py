"""This family's top-level names."""

from .calculus import *
from .distinct import *
from .exponentials import *
from .extremes import *
from .histograms import *
from .norms import *
from .ranks import *
from .scans import *
from .searching import *
from .sorting import *
from .spread import *
from .sums import *
from .truth import *
