"""The live figures that change a layout by hand: a slice, the strides, and the order of dims."""

from __future__ import annotations

from itertools import permutations

from .._index import index, written
from .._layout import layout
from .._picture import Picture
from .figure import Control, Figure, Variable, listed, read_int, read_ints, select, slider


class Slice(Figure):
    hint = "A range keeps its dim, and one index drops it. Either way the result is a view."

    def __init__(self, start: Variable) -> None:
        super().__init__(start)
        self.dims = [{"start": 0, "stop": size, "step": 1} for size in start.tensor.shape]
        self.is_index = [False] * len(self.dims)

    def controls(self) -> list[list[Control]]:
        rows = []
        for dim, size in enumerate(self.start.tensor.shape):
            is_index, bounds = self.is_index[dim], self.dims[dim]
            limits = {"start": (0, size - 1), "stop": (0, size), "step": (1, size)}
            shown = ["start"] if is_index else limits
            kind = select(f"dim {dim}", "index" if is_index else "range", ["range", "index"])
            rows.append([kind, *(slider(f"{x} {dim}", bounds[x], *limits[x], x) for x in shown)])
        return rows

    def handle(self, name: str, value: str) -> None:
        part, dim = name.split()
        if part == "dim":
            self.is_index[int(dim)] = value == "index"
        else:
            self.dims[int(dim)][part] = read_int(value)

    def _key(self) -> list[int | slice]:
        """As one would write it: with no bound that goes without saying."""
        key: list[int | slice] = []
        for size, is_index, bounds in zip(
            self.start.tensor.shape, self.is_index, self.dims, strict=True
        ):
            usual = zip(bounds.values(), (0, size, 1), strict=True)
            key.append(
                bounds["start"] if is_index else slice(*(None if a == b else a for a, b in usual))
            )
        return key

    def code(self) -> list[str]:
        return [*self.start.lines, f"y = {self.start.name}[{written(tuple(self._key()))}]"]

    def picture(self) -> Picture:
        return index(self.start.tensor, label=self.start.name)[tuple(self._key())]


class Strides(Figure):
    hint = "Drag a stride to 0 to repeat elements, or make two strides equal to overlap the rows."

    def __init__(self, start: Variable) -> None:
        super().__init__(start)
        own = start.tensor._layout
        self.numbers = {
            "size": list(own.shape),
            "stride": list(own.strides),
            "offset": [own.offset],
        }

    def controls(self) -> list[list[Control]]:
        own = self.start.tensor._layout
        limits = {"size": 2 * max((*own.shape, 2)), "stride": 2 * max((*own.strides, 2))}
        rows = [
            [slider(f"{x} {dim}", self.numbers[x][dim], 0, limits[x]) for x in limits]
            for dim in range(len(own.shape))
        ]
        return [*rows, [slider("offset", self.numbers["offset"][0], 0, max(own.end - 1, 1))]]

    def handle(self, name: str, value: str) -> None:
        part, _, dim = name.partition(" ")
        self.numbers[part][int(dim or 0)] = read_int(value)

    def code(self) -> list[str]:
        sizes, strides, [offset] = self.numbers.values()
        call = f"as_strided({tuple(sizes)}, {tuple(strides)}, {offset})"
        return [*self.start.lines, f"y = {self.start.name}.{call}"]

    def picture(self) -> Picture:
        sizes, strides, [offset] = self.numbers.values()
        return layout(self.start.tensor.as_strided(sizes, strides, offset), labels=["y"])


class Rotate(Figure):
    hint = "Drag the planes to look around. permute cuts the same block along another dim."

    def __init__(self, start: Variable) -> None:
        is_cube = start.tensor.ndim == 3
        super().__init__(start if is_cube else Variable.made("cube", "arange", (2, 3, 4)))
        self.order = "0, 1, 2"

    def controls(self) -> list[list[Control]]:
        orders = [listed(order) for order in permutations(range(3))]
        angles = [slider("--turn", -40, -180, 180, "turn"), slider("--tilt", -15, -90, 90, "tilt")]
        return [[select("permute", self.order, orders), *angles]]

    def handle(self, name: str, value: str) -> None:
        self.order = value

    def code(self) -> list[str]:
        return [*self.start.lines, f"y = {self.start.name}.permute({self.order})"]

    def picture(self) -> Picture:
        return layout(self.start.tensor.permute(read_ints(self.order)), labels=["y"], planes=True)
