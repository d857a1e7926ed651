"""The half of the `pyodide` suite that runs in Pyodide. It prints seconds by name, as JSON."""

import json
import sys
import timeit

import numpy as np

import tensorlite

sys.path.insert(0, ".")
from benchmarks.pyodide import PRODUCTS, best, timings

ours, numpys = {}, {}
rng = np.random.default_rng(0)
for name, shapes in PRODUCTS.items():
    a, b = (rng.standard_normal(shape, np.float32) for shape in shapes)
    x, y = tensorlite.from_numpy(a), tensorlite.from_numpy(b)
    codes = ("x @ y", "a @ b", "np.einsum('...ij,...jk->...ik', a, b)")
    ours[name], *both_ways = (best(timeit.Timer(code, globals=globals())) for code in codes)
    numpys[name] = min(both_ways)
print(json.dumps(ours | timings(tensorlite, "model") | {"NumPy": numpys}))
