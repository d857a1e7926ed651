"""Candle guesses nothing. Meet its errors here, each followed by the line that it wanted."""

from tensorlite.candle import DType, Tensor, caught, outcome, show

prices = Tensor.new([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
counts = Tensor.new([4, 0, 9], DType.U32)
weights = counts.to_dtype(DType.F32)

print("Shapes must match:")
outcome("prices * weights", lambda: prices * weights)
show("broadcast_mul", prices.broadcast_mul(weights), 0)

print("\nSo must dtypes:")
outcome("a row * counts", lambda: prices.i(0) * counts)
show("after to_dtype", prices.i(0) * weights, 0)

print("\nmatmul wants two matrices:")
outcome("matrix and vector", lambda: prices.matmul(weights))
show("mv", prices.mv(weights), 0)

print("\nA range is never clipped to fit:")
outcome("columns 1..5", lambda: prices[:, 1:5])
show("columns 1..", prices[:, 1:], 0)

print("\nSome ops read contiguous memory only:")
outcome("flip a transpose", lambda: prices.t().flip([0]))
show("after contiguous", prices.t().contiguous().flip([0]), 0)

print("\nAnd two mistakes stop a Rust program outright:")
caught("sqrt of integers", counts.sqrt)
caught("integer division", lambda: counts / counts)
caught("float division", lambda: weights / weights)
show("which gives", weights / weights, 0)
