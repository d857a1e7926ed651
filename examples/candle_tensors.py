"""A first look at Candle's tensors. Each line carries over to Rust with a `?` added."""

from tensorlite.candle import D, DType, Tensor, show

print("Two days of rainfall at three stations:")
rain = Tensor.new([[1.0, 0.0, 5.0], [3.0, 2.0, 7.0]])
print(rain)
print("rank", rain.rank(), "dims", rain.dims(), "stations", rain.dim(D.Minus1))

print("\nOther ways to make one. The () is a hole for Candle to fill:")
show("from_vec", Tensor.from_vec([1, 2, 3, 4, 5, 6], (3, ()), DType.U32), 0)
show("arange_step", Tensor.arange_step(0.0, 1.0, 0.25), 2)
show("full", Tensor.full(7, 3, DType.U8), 0)

print("\nPicking parts:")
show("second day", rain.i(1), 0)
show("last station", rain[:, 2], 0)
show("stations 2 and 0", rain.index_select(Tensor.new([2, 0], DType.U32), 1), 0)

print("\nSumming up. Indexes are U32 and masks are U8:")
show("total by station", rain.sum(0), 0)
show("wettest station", rain.argmax(1), 0)
show("more than 2 mm", rain.gt(2.0), 0)

print("\nNothing broadcasts unless you ask:")
show("above each day's mean", rain.broadcast_sub(rain.mean_keepdim(1)), 0)

print("\nThe fewer the bits, the rougher the numbers:")
readings = Tensor.new([0.1, 2.7, -5.2, 500.0])
for dtype in (DType.F32, DType.BF16, DType.F8E4M3, DType.F4, DType.U8):
    show(dtype.as_str(), readings.to_dtype(dtype), 4)
