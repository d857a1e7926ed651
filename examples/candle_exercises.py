"""Two exercises in Candle: the nearest point, found two ways, and a classifier's accuracy."""

from tensorlite.candle import D, DType, Tensor, show

print("1. Which shop is nearest to each house?")
houses = Tensor.new([[1.0, 1.0], [5.0, 4.0], [0.0, 5.0], [4.0, 0.0]])
shops = Tensor.new([[0.0, 0.0], [6.0, 3.0], [1.0, 6.0]])

# Every house minus every shop: [4, 1, 2] against [3, 2] gives [4, 3, 2].
offsets = houses.unsqueeze(1).broadcast_sub(shops)
direct = offsets.sqr().sum(D.Minus1)
print("squared distances, by broadcasting:")
print(direct)

# |h - s|^2 = |h|^2 - 2 h.s + |s|^2 never builds the [4, 3, 2] tensor.
cross = houses.matmul(shops.t()) * -2.0
expanded = cross.broadcast_add(houses.sqr().sum_keepdim(1)).broadcast_add(shops.sqr().sum(1))
print("largest difference from the matmul way:", (direct - expanded).abs().max_all().to_scalar())
show("nearest shop", expanded.argmin(1), 0)
show("its distance", expanded.min(1).sqrt(), 2)

print("\n2. How often does the highest score match the label?")
scores = Tensor.new([[2.0, 0.5, 0.1], [0.2, 0.3, 1.5], [1.0, 3.0, 0.0], [0.9, 0.8, 0.7]])
labels = Tensor.new([0, 2, 1, 1], DType.U32)
hits = scores.argmax(1).eq(labels)
show("hits", hits, 0)
print("accuracy:", hits.to_dtype(DType.F32).mean_all().to_scalar())

print("Convert the mask before you add it up, because a sum keeps its dtype:")
many_hits = hits.repeat(100)
print("300 hits, summed as U8: ", many_hits.sum_all().to_scalar())
print("300 hits, summed as U32:", many_hits.to_dtype(DType.U32).sum_all().to_scalar())
