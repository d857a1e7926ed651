"""This family's top-level names."""

from .accumulating import *
from .chains import *
from .contracting import *
from .distances import *
from .einstein import *
from .matrices import *
from .older import *
from .pairing import *
