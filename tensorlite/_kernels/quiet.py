"""Running NumPy without its floating-point warnings. Tensors give inf and NaN silently."""

import contextvars

import numpy as np

# NumPy keeps its error state in a context variable. Running in a copy of a prepared context is
# much cheaper than `np.errstate`, safe across threads, and leaves the user's settings alone.
_context = contextvars.Context()
_context.run(np.seterr, all="ignore")
# NumPy copies out a broadcast operand whose rows are shorter than its buffer, at half the speed.
_context.run(np.setbufsize, 1024)

quiet = _context.copy
