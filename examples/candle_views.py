"""Views and copies in Candle: a tensor is a buffer, and a layout that says how to read it."""

from tensorlite.candle import Tensor

grid = Tensor.arange(0, 12).reshape((3, 4))
buffer, _ = grid.storage_and_layout()


def describe(label, t):
    storage, layout = t.storage_and_layout()
    print(
        f"{label:26} dims {layout.dims()!s:10} stride {layout.stride()!s:10} "
        f"offset {layout.start_offset()}  {'view' if storage == buffer else 'COPY'}"
    )


print(grid)
print("\nThese only change the layout:")
describe("t()", grid.t())
describe("i(1)", grid.i(1))
describe("narrow(1, 1, 2)", grid.narrow(1, 1, 2))
describe("broadcast_left(2)", grid.broadcast_left(2))
print("narrow(1, 1, 2) reads positions", list(grid.narrow(1, 1, 2).strided_index()))

print("\nreshape gives a view of a contiguous tensor, and a copy of any other:")
describe("i(1).reshape((2, 2))", grid.i(1).reshape((2, 2)))
describe("t().reshape((4, 3))", grid.t().reshape((4, 3)))

print("\nFour words that sound alike:")
describe("i(2).clone()", grid.i(2).clone())
describe("i(2).contiguous()", grid.i(2).contiguous())
describe("i(2).copy()", grid.i(2).copy())
describe("i(2).force_contiguous()", grid.i(2).force_contiguous())

print("\nA write through a view reaches the clone, but not the copy:")
clone, copy = grid.clone(), grid.copy()
grid[:, 1].const_set(-1)
print("clone", clone.to_vec2())
print("copy ", copy.to_vec2())
