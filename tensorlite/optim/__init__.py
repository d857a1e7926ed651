"""Optimisers: the rules that move parameters against their gradients."""

from .._core.naming import export as _export
from .._core.naming import refusing as _refusing
from . import lr_scheduler
from ._adam import Adam, Adamax, AdamW, NAdam
from ._adaptive import Adadelta, Adagrad, RMSprop
from ._lbfgs import LBFGS
from ._radam import RAdam
from ._sgd import SGD
from .optimizer import Optimizer

__all__ = [
    "SGD", "Adadelta", "Adagrad", "Adam", "AdamW", "Adamax", "NAdam", "Optimizer", "RMSprop",
    "LBFGS", "RAdam", "lr_scheduler",
]  # fmt: skip


_export(globals())
globals()["__getattr__"] = _refusing(__name__)  # so that a type checker still finds misspellings
