"""The half of the `pyodide` suite that runs in Pyodide. It prints seconds by name, as JSON."""

import json
import sys
import timeit

import numpy as np

import tensorlite

sys.path.insert(0, ".")
from benchmarks.pyodide import ACTIVATIONS, PRODUCTS, best, seconds_per_token
from benchmarks.training import STEPS

found = {}
rng = np.random.default_rng(0)
for name, shapes in PRODUCTS.items():
    a, b = (rng.standard_normal(shape, np.float32) for shape in shapes)
    x, y = tensorlite.from_numpy(a), tensorlite.from_numpy(b)
    # NumPy gets the better of its two ways.
    codes = ("x @ y", "a @ b", "np.einsum('...ij,...jk->...ik', a, b)")
    ours, *numpys = (best(timeit.Timer(code, globals=globals())) for code in codes)
    found[name] = ours, min(numpys)
torch, F, x = tensorlite, tensorlite.nn.functional, tensorlite.randn(1000, 1000)
found |= {code: best(timeit.Timer(code, globals=globals())) for code in ACTIVATIONS}
found |= {name: best(timeit.Timer(build(tensorlite))) for name, build in STEPS.items()}
found["gpt2"] = seconds_per_token(tensorlite, "model")
print(json.dumps(found))
