"""Seeded property tests of the WebAssembly kernels. It runs only in Pyodide."""

import itertools

import numpy as np

from tensorlite._kernels import (
    activations,
    elementwise,
    matmul,
    normalization,
    pooling,
    softmax,
    updates,
    wasm,
)
from tensorlite._kernels.quiet import quiet
from tensorlite._kernels.wasm import (
    assembler,
    lanes,
    maxima,
    pointwise,
    products,
    rows,
    standardizing,
)
from tensorlite._kernels.windows import make_grid

rng = np.random.default_rng(0)
ODD = [np.nan, np.inf, -np.inf, 0.0, -0.0, 1e-30, 1e-42, 88.7, 89.0, -87.5, -103.0, -200.0, 3e38]
GUARD = 12345.0


def floats(*shape, odd=0, scale=1):
    values = (rng.normal(size=shape) * scale).astype(np.float32)
    values.flat[rng.integers(values.size, size=odd)] = rng.choice(ODD, odd)
    return values


def restrided(array):
    """The same values, with the dims in another order in memory, and with gaps or reversed."""
    order = rng.permutation(array.ndim)
    steps = rng.choice([1, 1, 1, 2, -1], array.ndim)
    room = np.zeros([array.shape[d] * abs(steps[d]) for d in order], array.dtype)
    view = room.transpose(np.argsort(order))[tuple(slice(None, None, step) for step in steps)]
    view[...] = array
    return view


def assert_close(got, exact, relative, absolute=0.0):
    assert got.dtype == np.float32
    np.testing.assert_allclose(got, exact.astype(np.float32), relative, absolute + 3e-45)


class Guarded:
    """Makes arrays with marked floats on both sides, and checks the marks afterwards."""

    def __init__(self):
        self.rooms = []

    def like(self, array):
        room = np.full(array.size + 32, GUARD, np.float32)
        self.rooms.append(room)
        inner = room[16:-16].reshape(array.shape)
        inner[...] = array
        return inner

    def check(self):
        assert all(
            (room[:16] == GUARD).all() and (room[-16:] == GUARD).all() for room in self.rooms
        )


def test_activations_are_within_a_few_roundings_of_float64():
    relative = [elementwise.exp, elementwise.tanh, elementwise.relu, elementwise.sigmoid]
    # These subtract from 1, as PyTorch's do, so their error is relative to the input.
    absolute = [
        activations.gelu, activations.gelu_tanh, activations.silu, activations.gelu_derivative,
        activations.gelu_tanh_derivative, activations.silu_derivative,
    ]  # fmt: skip
    for kernel, size, scale in itertools.product(relative + absolute, (4097, 4099), (1e-3, 1, 20)):
        x = floats(size, odd=99, scale=scale)
        x[abs(x) == np.float32(3e38)] = 50 if kernel in absolute else 3e38  # squares overflow
        exact = kernel(x.astype(np.float64))
        for given in (x, restrided(x)):
            assert_close(kernel(given), exact, 6e-7, 1e-38 if kernel in relative else 4e-6)
        assert pointwise._compile(kernel.__wrapped__, (True,)) is not None


def test_exact_kernels_have_numpys_bits():
    x, gate = floats(4101, odd=99), floats(4101, odd=99)
    for kernel, operands in [(elementwise.relu, [x]), (elementwise.where_positive, [x, gate])]:
        assert repr(kernel(*operands).tolist()) == repr(kernel.__wrapped__(*operands).tolist())


def test_updates_have_numpys_bits_and_stay_inside_their_arrays():
    calls = [  # None stands for an array
        (updates.add_product, [None, None, 0.3]),
        (updates.add_product, [None, None, None]),
        (updates.descend, [None, 0.1, None, None]),
        (updates.approach, [None, None, 0.1]),
        (updates.decay_and_add_square, [None, None, 0.9, 0.1]),
    ]
    for (kernel, pattern), size in itertools.product(calls, range(4097, 4101)):
        guarded, plain = Guarded(), [number or floats(size, odd=20) for number in pattern]
        ours = [number or guarded.like(array) for number, array in zip(pattern, plain, strict=True)]
        kernel(*ours)
        kernel.__wrapped__(*plain)
        np.testing.assert_array_equal(ours[0], plain[0])
        guarded.check()


def test_a_pointwise_loop_and_softmax_stay_inside_their_output():
    for size in range(1, 10):
        guarded, x = Guarded(), floats(3, size)
        out, statistics = guarded.like(x), guarded.like(floats(3, 2))
        pointwise._compile(np.exp, (True,)).call(x.size, out.ctypes.data, x.ctypes.data)
        assert_close(out, np.exp(x.astype(np.float64)), 3e-7)
        rows._kernel()(x.ctypes.data, out.ctypes.data, statistics.ctypes.data, 3, size)
        assert_close(out.sum(1), np.ones(3), 1e-6)
        guarded.check()


def test_softmax():
    for shape, log in itertools.product([(5000, 1), (700, 7), (3, 41, 67), (1, 70001)], (0, 1)):
        for x in (floats(*shape, odd=9, scale=4), np.full(shape, 0.7, np.float32)):
            for dim in range(x.ndim):
                exact = softmax.softmax(x.astype(np.float64), dim, log)
                got = softmax.softmax(restrided(x), dim, log)
                assert_close(got, exact, 4e-6, 1e-6 if log else 1e-37)


def test_an_arrays_address_and_a_floats_bits():
    x = floats(5, 7)
    for view in (x, x[2:, 3], x.T[::-1], np.broadcast_to(x[1], (2, 7))):
        assert assembler.address(view) == view.ctypes.data
    for number in (*ODD, 1e39, -0.1, 3, np.float32(0.3)):
        assert lanes.bits_of(number) == np.float32(number).view(np.uint32)


def test_standardizing_and_its_gradient():
    shapes = [(1, 4100, 1), (1, 700, 7), (1, 70, 66), (1, 3, 4095), (1, 2, 5001), (2, 70, 33)]
    for shape, centre in itertools.product(shapes, (0, 1e4)):
        x, grad = floats(*shape) + np.float32(centre), floats(*shape)
        x[0, 0, 0] = np.inf if centre else np.nan
        standard, mean, variance = normalization.standardize(restrided(x), 1e-5)
        exact = normalization.standardize(x.astype(np.float64), 1e-5)
        assert_close(standard, exact[0], 2e-6, 2e-6)
        assert_close(mean[1:], exact[1][1:], 2e-7, 2e-7)
        assert_close(variance, exact[2], 4e-6)
        given = grad, standard, floats(shape[1], 1)
        exact = normalization.standardize_gradient(*[a.astype(np.float64) for a in given])
        assert_close(normalization.standardize_gradient(*map(restrided, given)), exact, 1e-5, 4e-6)
    for size in range(1, 10):
        guarded, x = Guarded(), floats(3, size)
        arrays = [x, guarded.like(x), guarded.like(x[:, 0]), guarded.like(x[:, 0]), guarded.like(x)]
        rows, out, means, variances, of_rows = map(assembler.address, arrays)
        standardizing._kernel(standardizing._standardize_a_row)(
            3, size, rows, out, means, variances, 0
        )
        standardizing._kernel(standardizing._gradient_of_a_row)(3, size, rows, out, of_rows, means)
        assert_close(arrays[2], x.mean(1), 1e-6, 1e-6)
        guarded.check()


def test_max_pooling_finds_the_same_winners_as_in_float64():
    for rank, _ in itertools.product((1, 2, 3), range(25)):
        kernel, stride, dilation = (tuple(rng.integers(1, top, rank).tolist()) for top in (5, 4, 3))
        padding = tuple(int(rng.integers(width // 2 + 1)) for width in kernel)
        image = tuple(rng.integers(7, 12, rank).tolist())
        grid = make_grid(image, kernel, stride, padding, dilation, rng.random() < 0.5)
        x = floats(3, 1 + 1400 // 7**rank, *image, odd=600).round()  # with ties
        x[0, 0] = -np.inf  # which the border must not beat
        got = pooling.window_maxima(restrided(x), grid, True)
        exact = pooling.window_maxima(x.astype(np.float64), grid, True)
        assert_close(got[0], exact[0], 0)
        np.testing.assert_array_equal(got[1], exact[1], strict=True)
    guarded, x, members = Guarded(), floats(3, 6), np.arange(6, dtype=np.int32)
    best, positions = guarded.like(x[:, :3]), guarded.like(x)
    maxima._kernel()(
        x.ctypes.data, 3, 6, members.ctypes.data, 3, 2, best.ctypes.data, positions.ctypes.data
    )
    assert_close(best, x.reshape(3, 3, 2).max(2), 0)
    guarded.check()


def test_products_at_any_size_and_strides():
    sizes = [1, 1, 2, 3, 4, 5, 7, 8, 9, 17, 33]
    batches = [((), ()), ((), ()), ((3,), (3,)), ((2, 1), (3,)), ((), (2,)), ((1,), ())]
    for _ in range(300):
        m, n = map(int, rng.choice(sizes, 2))
        k = int(rng.choice([*sizes, 513, 1100]))
        ours, theirs = batches[rng.integers(len(batches))]
        left, right = floats(*ours, m, k), floats(*theirs, k, n)
        if rng.random() < 0.2:
            left.flat[0], right.flat[-1] = rng.choice(ODD[:4], 2)
        exact = left.astype(np.float64) @ right.astype(np.float64)
        guarded = Guarded()
        out = guarded.like(np.zeros(exact.shape))
        assert products.add_product(out, restrided(left), restrided(right))
        assert_close(out, exact, 0, 5e-7 * k)
        guarded.check()


def test_a_long_product_stays_accurate():
    x = np.full((1, 200_000), 0.7, np.float32)
    assert_close(matmul.matrix_product(x, x.T), x.astype(np.float64) @ x.T, 2e-5)


def test_numpy_does_the_work_where_a_module_cannot_load():
    for cache in (
        pointwise._compile,
        rows._kernel,
        maxima._kernel,
        standardizing._kernel,
        products._batches_kernel,
        products._vector_kernel,
    ):
        cache.cache_clear()
    assembler.assemble = lambda functions: b"not a module"
    x = floats(70, 70)
    wide = x.astype(np.float64)
    assert products._batches_kernel() is None
    assert_close(elementwise.exp(x), np.exp(wide), 1e-6)
    assert_close(softmax.softmax(x, 1, False), softmax.softmax(wide, 1, False), 1e-5)
    assert_close(normalization.standardize(x[None], 0)[2].ravel(), wide.var(1), 1e-5)
    grid = make_grid((70,), (70,), (1,), (0,), (1,))
    assert_close(pooling.window_maxima(x[None], grid, False)[0].ravel(), wide.max(1), 0)
    assert_close(matmul.matrix_product(x, x), wide @ wide, 0, 1e-4)


assert wasm.IN_BROWSER
tests = [test for name, test in list(globals().items()) if name.startswith("test_")]
for test in tests:
    quiet().run(test)
print(len(tests), "passed")
