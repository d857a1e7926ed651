"""A strict stand-in for CuPy 14, for machines with no GPU. NumPy does the arithmetic.

It offers only the names and parameters listed here, all of which CuPy has. Like CuPy, it refuses
host operands and implicit conversion, never gives a scalar, and wraps indexes that are out of
range. Its float `//` floors the rounded quotient, and of several writes to one element it is not
the last that wins. Where CuPy lets a host array in (as an index, or a value to assign), this
does not.
"""

import inspect
import operator
import weakref
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from types import SimpleNamespace

import numpy as np

_METHODS = {
    "all any max min": "axis=None, out=None, keepdims=False",
    "argmax argmin": "axis=None, out=None, *, keepdims=False",
    "argpartition partition": "kth, axis=-1",
    "argsort sort": "axis=-1, kind=None",
    "astype": "dtype, order='K', *, copy=True",
    "clip": "min=None, max=None, out=None",
    "copy flatten ravel tobytes": "order='C'",
    "cumprod cumsum": "axis=None, dtype=None, out=None",
    "diagonal": "offset=0, axis1=0, axis2=1",
    "dot": "b, out=None",
    "fill": "value",
    "item nonzero tolist": "",
    "mean prod sum": "axis=None, dtype=None, out=None, keepdims=False",
    "repeat": "repeats, axis=None",
    "reshape transpose": "*dims",
    "searchsorted": "v, side='left', sorter=None",
    "squeeze": "axis=None",
    "swapaxes": "axis1, axis2",
    "view": "dtype=None",
}
_FUNCTIONS = {
    "argpartition partition": "a, kth, axis=-1",
    "argsort sort": "a, axis=-1, kind=None",
    "argwhere flatnonzero lexsort nonzero packbits unpackbits": "a",
    "atleast_2d broadcast_arrays einsum ix_": "*operands",
    "bincount": "x, weights=None, minlength=None",
    "broadcast_to": "array, shape",
    "concatenate stack": "tup, axis=0, out=None, *, dtype=None, casting='same_kind'",
    "count_nonzero size": "a, axis=None",
    "cross": "a, b, axisa=-1, axisb=-1, axisc=-1, axis=None",
    "cumprod cumsum": "a, axis=None, dtype=None, out=None",
    "diff": "a, n=1, axis=-1, prepend=None, append=None",
    "empty_like ones_like zeros_like": "a, dtype=None, order='K', *, shape=None",
    "full_like": "a, fill_value, dtype=None, order='K', *, shape=None",
    "isin": "element, test_elements, assume_unique=False, invert=False",
    "may_share_memory outer": "a, b",
    "moveaxis": "a, source, destination",
    "nan_to_num": "x, copy=True, nan=0.0, posinf=None, neginf=None",
    "roll": "a, shift, axis=None",
    "searchsorted": "a, v, side='left', sorter=None",
    "take_along_axis": "a, indices, axis",
    "tril triu": "m, k=0",
    "unravel_index": "indices, dims, order='C'",
    "where": "condition, x=None, y=None",
}
_CREATORS = {
    "arange": "start, stop=None, step=1, dtype=None",
    "empty ones zeros": "shape, dtype=float, order='C'",
    "eye": "N, M=None, k=0, dtype=float",
    "full": "shape, fill_value, dtype=None, order='C'",
}
_MISSING_UFUNCS = {"isnat", "matvec", "spacing", "vecdot", "vecmat"}
_UFUNC_METHODS = {
    "reduce": ("add", "multiply"),
    "accumulate": ("add", "multiply"),
    "reduceat": ("add",),
}
_UFUNC_KEYWORDS = {"axis", "casting", "dtype", "keepdims", "out"}
_COMPARISONS = ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal")


def _inside(value):
    """What NumPy is to see for an argument."""
    if type(value) is DeviceArray:
        return value._host
    if isinstance(value, np.ndarray):
        raise TypeError("Unsupported type <class 'numpy.ndarray'>")
    if isinstance(value, (tuple, list)):
        return (list if isinstance(value, list) else tuple)(map(_inside, value))
    return value


def _outside(value):
    if isinstance(value, (np.ndarray, np.generic)):
        return DeviceArray(np.asarray(value))
    return tuple(map(_outside, value)) if isinstance(value, tuple) else value


def _call(function, args, kwargs):
    with np.errstate(all="ignore"):
        result = function(*_inside(args), **{key: _inside(v) for key, v in kwargs.items()})
    return _outside(result) if kwargs.get("out") is None else kwargs["out"]


def _check_values(name, arguments):
    """Refuse the values for which CuPy has the parameter but not the feature."""
    first = next(iter(arguments.values()), None)
    if (
        arguments.get("kind") not in (None, "stable")
        or (name == "repeat" and isinstance(arguments["repeats"], DeviceArray))
        or (name == "searchsorted" and not isinstance(arguments["v"], DeviceArray))
        or (name == "lexsort" and not isinstance(first, DeviceArray))
        or (name.endswith(("sort", "partition")) and not first.ndim)
        or ("self" in arguments and name in ("sort", "partition") and not first.flags.c_contiguous)
    ):
        raise NotImplementedError(f"CuPy's {name} does not support these arguments")


def _restricted(table, owner, first=""):
    """The functions of `owner` that `table` names, taking only the parameters that it lists."""

    def restrict(name, signature):
        def function(*args, **kwargs):
            _check_values(name, signature.bind(*args, **kwargs).arguments)
            return _call(getattr(owner, name), args, kwargs)

        return function

    return {
        name: restrict(name, inspect.signature(eval(f"lambda {first}{parameters}: None")))
        for names, parameters in table.items()
        for name in names.split()
    }


def _wrapped_key(key, shape):
    """A subscript for NumPy, with each integer array taken modulo the size of its dim."""
    parts = list(_inside(key if isinstance(key, tuple) else (key,)))
    is_mask = [getattr(part, "dtype", None) == np.bool_ for part in parts]
    if sum(is_mask) > 1:
        raise IndexError("CuPy supports one boolean array in a subscript")
    widths = [
        part.ndim if masks else int(part is not None and part is not ...)
        for part, masks in zip(parts, is_mask, strict=True)
    ]
    dim = 0
    for position, part in enumerate(parts):
        if isinstance(part, np.ndarray) and not is_mask[position] and shape[dim]:
            parts[position] = part.astype(np.int64) % shape[dim]
        dim += len(shape) - sum(widths) if part is ... else widths[position]
    # With an ellipsis, NumPy gives a 0-d view where it would give a scalar.
    return tuple(parts) if any(part is ... for part in parts) else (*parts, ...)


class DeviceArray(np.lib.mixins.NDArrayOperatorsMixin):
    """Stands for `cupy.ndarray`."""

    __slots__ = ("_host",)

    def __init__(self, host):
        if host.dtype.kind not in "biuf":
            raise ValueError(f"Unsupported dtype {host.dtype}")
        if pool.is_counting:
            pool.back(host)
        self._host = host

    def __array__(self, dtype=None, copy=None):
        raise TypeError("Implicit conversion to a NumPy array is not allowed. Use `.get()`.")

    def __array_ufunc__(self, ufunc, method, *inputs, **kwargs):
        name = ufunc.__name__
        if name in _MISSING_UFUNCS or any(isinstance(x, (tuple, list)) for x in inputs):
            return NotImplemented
        if method not in ("__call__", "outer") and name not in _UFUNC_METHODS.get(method, ()):
            raise NotImplementedError(f"`cupy_{name}.{method}` is not supported yet")
        if unknown := kwargs.keys() - _UFUNC_KEYWORDS:
            raise TypeError(f"Wrong arguments {unknown}")
        if name in _COMPARISONS:  # NumPy makes a 0-d array of a scalar on the left
            inputs = [x[()] if isinstance(x, np.ndarray) and not x.ndim else x for x in inputs]
        if ufunc is np.floor_divide and np.result_type(*_inside(inputs)).kind == "f":
            return np.floor(inputs[0] / inputs[1], **kwargs)
        if "out" in kwargs:
            (kwargs["out"],) = kwargs["out"]
        elif method == "__call__":
            kwargs["order"] = "C"
        return _call(getattr(ufunc, method), inputs, kwargs)

    def __array_function__(self, function, types, args, kwargs):
        if function.__module__ != "numpy" or function.__name__ not in _OFFERED:
            return NotImplemented
        return _OFFERED[function.__name__](*args, **kwargs)

    def __getitem__(self, key):
        return _outside(self._host[_wrapped_key(key, self.shape)])

    def __setitem__(self, key, value):
        if isinstance(value, (tuple, list)):
            raise TypeError("only an array or a number can be assigned")
        key = _wrapped_key(key, self.shape)
        with np.errstate(all="ignore"):
            self._host[key] = _inside(value)
            if any(getattr(part, "dtype", np.dtype(bool)).kind != "b" for part in key):
                places = np.arange(self.size).reshape(self.shape)[key]
                values = np.empty(places.shape, self.dtype)
                values[...] = _inside(value)
                self._host.flat[places.ravel()[::-1]] = values.ravel()[::-1]

    def __format__(self, spec):
        return format(self._host, spec)

    def __iter__(self):
        return (self[position] for position in range(len(self)))

    def __dlpack__(self, **options):
        return self._host  # stands for the capsule

    def __dlpack_device__(self):
        return 2, 0

    @property
    def __cuda_array_interface__(self):
        return self._host.__array_interface__

    @property
    def flags(self):
        flags = self._host.flags
        return SimpleNamespace(c_contiguous=flags.c_contiguous, f_contiguous=flags.f_contiguous)

    @property
    def T(self):  # noqa: N802
        return self.transpose()

    def get(self):
        return self._host.copy()

    def take(self, indices, axis=None, out=None):
        return _call(self._host.take, (indices, axis), {"out": out, "mode": "wrap"})

    def put(self, indices, values):
        _call(self._host.put, (indices, values, "wrap"), {})


for _name, _method in _restricted(_METHODS, np.ndarray, "self, ").items():
    setattr(DeviceArray, _name, _method)
for _name in ("dtype", "itemsize", "nbytes", "ndim", "shape", "size", "strides"):
    setattr(DeviceArray, _name, property(operator.attrgetter(f"_host.{_name}")))
for _convert in (bool, float, int, len):
    setattr(DeviceArray, f"__{_convert.__name__}__", lambda self, to=_convert: to(self._host))

_OFFERED = _restricted(_FUNCTIONS, np)


def _asarray(array, dtype=None):
    if isinstance(array, DeviceArray):
        return array.astype(dtype or array.dtype, copy=False)
    return DeviceArray(np.array(array, dtype, order="A"))


def _as_strided(x, shape=None, strides=None):
    return _call(np.lib.stride_tricks.as_strided, (x, shape, strides), {})


def _add_at(target, key, values):
    if target.dtype.itemsize < 4 and target.dtype != np.float16:
        raise TypeError(f"cupy.add.at does not support {target.dtype}")
    np.add.at(_inside(target), _wrapped_key(key, target.shape), _inside(values))


class _Pool:
    """Stands for CuPy's memory pool. An array takes its bytes from it while it lives."""

    SIZE = 2**32
    is_counting = False  # it takes time, so only the tests of memory ask for it

    def __init__(self):
        self.used, self.allocator = 0, self.malloc

    def malloc(self, size):
        size = -(-size // 512) * 512
        if self.used + size > self.SIZE:
            raise MemoryError
        self.used += size
        return size

    def back(self, host):
        """Take memory for the array that owns `host`'s, unless that has been done."""
        owner = host if host.base is None else host.base
        if isinstance(owner, np.ndarray) and owner.base is None and id(owner) not in _backed:
            size, _backed[id(owner)] = self.allocator(owner.nbytes), owner
            weakref.finalize(owner, lambda: setattr(self, "used", self.used - size))

    def used_bytes(self):
        return self.used

    total_bytes = used_bytes

    def free_all_blocks(self):
        pass


_backed = weakref.WeakValueDictionary()
_PROPERTIES = {"name": b"Stand-in", "major": 9, "minor": 0, "multiProcessorCount": 1}
pool = _Pool()
cupy = module_from_spec(ModuleSpec("cupy", None))
vars(cupy).update(
    _OFFERED,
    **_restricted(_CREATORS, np),
    add=SimpleNamespace(at=_add_at),
    asarray=_asarray,
    asnumpy=DeviceArray.get,
    cuda=SimpleNamespace(
        get_allocator=lambda: pool.malloc,
        is_available=lambda: True,
        runtime=SimpleNamespace(
            deviceSynchronize=lambda: None,
            getDeviceProperties=lambda index: _PROPERTIES,
            memGetInfo=lambda: (pool.SIZE - pool.used, pool.SIZE),
        ),
        set_allocator=lambda allocator: setattr(pool, "allocator", allocator),
    ),
    from_dlpack=lambda source: DeviceArray(source.__dlpack__()),
    get_default_memory_pool=lambda: pool,
    lib=SimpleNamespace(stride_tricks=SimpleNamespace(as_strided=_as_strided)),
    ndarray=DeviceArray,
)
