"""The source of all random numbers: the Mersenne Twister's 32-bit words, seeded as in PyTorch."""

from __future__ import annotations

import struct
import threading

import numpy as np

_STATE_WORDS = 624
# The bytes of PyTorch's generator state, so that either library can resume the other's: the seed,
# words left plus one, a validity flag, words used, the words, and the spare normal with its flag.
_SAVED_STATE = struct.Struct(f"<QiiQ{_STATE_WORDS * 8}s8xd8xi12x")
STATE_SIZE = _SAVED_STATE.size


class Stream:
    """A seeded stream of words. Hold `lock` for the whole of a draw."""

    __slots__ = ("_is_fresh", "_twister", "lock", "seed", "spare_normal")

    def __init__(self, seed: int) -> None:
        self.lock = threading.RLock()
        self._twister: tuple[np.random.MT19937, np.random.RandomState] | None = None
        self.restart(seed)

    def restart(self, seed: int) -> None:
        """Go back to the first word of a seed's stream."""
        with self.lock:
            self.seed = seed
            self.spare_normal: float | None = None  # normals are made in pairs
            self._is_fresh = True

    def _source(self) -> np.random.MT19937:
        if self._twister is None:  # `np.random` is slow to import, so wait for the first draw
            source = np.random.MT19937(0)
            self._twister = source, np.random.RandomState(source)
        source, seeder = self._twister
        if self._is_fresh:
            seeder.seed(self.seed & 0xFFFFFFFF)
            self._is_fresh = False
        return source

    def words(self, count: int) -> np.ndarray:
        """The next `count` 32-bit words, each in a uint64."""
        return self._source().random_raw(count)

    def double_words(self, count: int) -> np.ndarray:
        """The next `count` 64-bit numbers: two words each, the high one first."""
        words = self.words(2 * count)
        joined: np.ndarray = words[::2] << np.uint64(32)
        joined |= words[1::2]
        return joined

    def save(self) -> bytes:
        """Everything that decides the draws to come."""
        with self.lock:
            is_fresh, spare = self._is_fresh, self.spare_normal
            state = self._source().state["state"]
            self._is_fresh = is_fresh
            words, used = state["key"].astype("<u8").tobytes(), state["pos"]
            left = _STATE_WORDS + 1 - used
            return _SAVED_STATE.pack(
                self.seed, left, 1, 0 if is_fresh else used, words, spare or 0.0, spare is not None
            )

    def load(self, saved: bytes) -> None:
        """Go back to what `save` returned."""
        seed, left, is_valid, _, words, spare, has_spare = _SAVED_STATE.unpack(saved)
        if not (is_valid and 0 < left <= _STATE_WORDS):
            raise RuntimeError("Invalid mt19937 state")
        key = np.frombuffer(words, "<u8").astype(np.uint32)
        with self.lock:
            self._source().state = {
                "bit_generator": "MT19937",
                "state": {"key": key, "pos": _STATE_WORDS + 1 - left},
            }
            self.seed, self.spare_normal = seed, spare if has_spare else None
