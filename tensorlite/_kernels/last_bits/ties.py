"""The order in which PyTorch leaves equal elements.

PyTorch promises no order for ties, but lessons print the indexes all the same. They are what the
textbook algorithms of C++ happen to leave behind: Musser's introsort and introselect, with a
median-of-three pivot, and a binary heap. Running the same steps on a line gives the same indexes.

>>> line = Line([0, 0, 0, 0, 0])
>>> line.select(2)
>>> line.order
[2, 4, 3, 0, 1]
"""

from __future__ import annotations

# Stretches this short are finished by an insertion sort, which keeps ties in order.
SHORT_SORT = 16
_SHORT_SELECTION = 3


class Line:
    """Rearranges `order`, the positions of a line, by their `ranks`. Stretches are half-open."""

    def __init__(self, ranks: list[int]) -> None:
        self.ranks = ranks
        self.order = list(range(len(ranks)))

    def sort(self, start: int, stop: int, depth: int | None = None) -> None:
        """Quicksort, which turns to a heap if its pivots keep being poor."""
        if depth is None:
            depth = _depth_allowed(stop - start)
        if stop - start <= SHORT_SORT:
            self._sort_stably(start, stop)
        elif depth == 0:
            self.sort_by_heap(start, stop, stop)
        else:
            cut = self._partition(start, stop)
            self.sort(start, cut, depth - 1)
            self.sort(cut, stop, depth - 1)

    def select(self, place: int) -> None:
        """Put the right element at `place`, with none larger before it and none smaller after."""
        start, stop = 0, len(self.order)
        depth = _depth_allowed(stop)
        while stop - start > _SHORT_SELECTION:
            if depth == 0:
                self._gather_in_heap(start, place + 1, stop)
                self._swap(start, place)
                return
            depth -= 1
            cut = self._partition(start, stop)
            start, stop = (cut, stop) if cut <= place else (start, cut)
        self._sort_stably(start, stop)

    def quickselect(self, place: int) -> None:
        """`select` in Sedgewick's form, which leaves ties in another order."""
        first, last = 0, len(self.order) - 1
        while last - first > 1:
            self._swap((first + last) // 2, first + 1)
            for a, b in ((first + 1, last), (first, last), (first + 1, first)):
                self._put_in_order(a, b)
            left, right = self._sweep(first + 2, last - 1, self._rank(first))
            if left == right:  # both stopped at an equal of the pivot
                left, right = self._sweep(left + 1, right - 1, self._rank(first))
            self._swap(first, right)
            first, last = left if right <= place else first, right - 1 if right >= place else last
        if last > first:
            self._put_in_order(first, last)

    def sort_by_heap(self, start: int, middle: int, stop: int) -> None:
        """Put the smallest elements of the stretch, in order, before `middle`."""
        self._gather_in_heap(start, middle, stop)
        for last in range(middle - 1, start, -1):
            self._swap(start, last)
            self._sink(start, 0, last - start)

    def _rank(self, place: int) -> int:
        return self.ranks[self.order[place]]

    def _swap(self, a: int, b: int) -> None:
        self.order[a], self.order[b] = self.order[b], self.order[a]

    def _put_in_order(self, a: int, b: int) -> None:
        if self._rank(a) > self._rank(b):
            self._swap(a, b)

    def _sort_stably(self, start: int, stop: int) -> None:
        self.order[start:stop] = sorted(self.order[start:stop], key=self.ranks.__getitem__)

    def _median_of(self, first: int, second: int, third: int) -> int:
        a, b, c = self._rank(first), self._rank(second), self._rank(third)
        if a < b:
            return second if b < c else third if a < c else first
        return first if a < c else third if b < c else second

    def _partition(self, start: int, stop: int) -> int:
        """Hoare's partition around a pivot that is parked at `start`. Returns the cut."""
        self._swap(start, self._median_of(start + 1, (start + stop) // 2, stop - 1))
        return self._sweep(start + 1, stop - 1, self._rank(start))[0]

    def _sweep(self, left: int, right: int, pivot: int) -> tuple[int, int]:
        """Close in from both ends, swapping what is on the wrong side. Returns where they met."""
        ranks, order = self.ranks, self.order
        while True:
            while ranks[order[left]] < pivot:
                left += 1
            while pivot < ranks[order[right]]:
                right -= 1
            if left >= right:
                return left, right
            order[left], order[right] = order[right], order[left]
            left, right = left + 1, right - 1

    def _gather_in_heap(self, start: int, middle: int, stop: int) -> None:
        """Collect the smallest elements before `middle`, in a heap with their largest on top."""
        size = middle - start
        for node in reversed(range(size // 2)):
            self._sink(start, node, size)
        for place in range(middle, stop):
            if self._rank(place) < self._rank(start):
                self._swap(start, place)
                self._sink(start, 0, size)

    def _sink(self, start: int, top: int, size: int) -> None:
        """Restore the heap below `top`: sink it to a leaf, then let it climb to where it fits."""
        node = top
        while (child := 2 * node + 1) < size:
            if child + 1 < size and self._rank(start + child + 1) >= self._rank(start + child):
                child += 1
            self._swap(start + node, start + child)
            node = child
        while node > top and self._rank(start + (node - 1) // 2) < self._rank(start + node):
            self._swap(start + node, start + (node - 1) // 2)
            node = (node - 1) // 2


def _depth_allowed(length: int) -> int:
    return 2 * (length.bit_length() - 1)
