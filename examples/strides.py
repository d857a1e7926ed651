"""Strides, views and copies: many tensors can look at one flat storage."""

import tensorlite as torch

grid = torch.arange(12).view(3, 4)


def describe(label, t):
    shares = t.untyped_storage().data_ptr() == grid.untyped_storage().data_ptr()
    print(
        f"{label:22} shape {tuple(t.shape)!s:10} strides {t.stride()!s:10} "
        f"offset {t.storage_offset()}  {'view' if shares else 'COPY'}"
    )


print(grid)
print("\nElement [i, j] is at offset + i * stride[0] + j * stride[1].")
i, j = 2, 1
print(f"[{i}, {j}] is at", i * grid.stride(0) + j * grid.stride(1), "and holds", grid[i, j].item())

print("\nMost ops on the shape only change those numbers:")
describe("grid", grid)
describe("grid.T", grid.T)
describe("grid[1]", grid[1])
describe("grid[:, 2]", grid[:, 2])
describe("grid[1:, ::2]", grid[1:, ::2])
describe("grid.view(2, 3, 2)", grid.view(2, 3, 2))
describe("grid[0].expand(5, 4)", grid[0].expand(5, 4))
describe("grid.T.contiguous()", grid.T.contiguous())
describe("grid[[0, 2]]", grid[[0, 2]])

print("\nA write through a view reaches the base:")
grid[:, 2].zero_()
print(grid)

print("\nThe transpose reads 0, 4, 8, 1, ... No one stride takes those steps, so view refuses:")
try:
    grid.T.view(12)
except RuntimeError as error:
    print(error)
print("reshape copies instead:")
describe("grid.T.reshape(12)", grid.T.reshape(12))

print("\nStrides may overlap. These sliding windows cost no memory:")
signal = torch.tensor([1.0, 3.0, 2.0, 6.0, 4.0, 8.0])
windows = signal.unfold(0, 3, 1)
print(windows, windows.stride())
print("moving average:", windows.mean(dim=1))
