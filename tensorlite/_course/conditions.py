"""What is kept beside a record, so that a check can repeat it."""

from dataclasses import dataclass, field

from . import varying
from .prelude import LARGEST_SEED


@dataclass(frozen=True)
class Conditions:
    """The seed that a lesson was given, and the places in its text that vary."""

    seed: int | None = None
    places: list[varying.Place] = field(default_factory=list)

    @classmethod
    def from_json(cls, saved: object) -> "Conditions":
        """Raises ValueError if `saved` is malformed."""
        if not isinstance(saved, dict):
            raise ValueError(f"{saved!r} should hold a seed and the places that vary")
        seed = saved.get("seed")
        if seed is not None and not (type(seed) is int and 0 <= seed <= LARGEST_SEED):
            raise ValueError(f"the seed {seed!r} is not a whole number from 0 to {LARGEST_SEED}")
        return cls(seed, varying.from_json(saved.get("varying", [])))

    def to_json(self) -> dict[str, object]:
        """Empty if there is nothing to keep."""
        saved: dict[str, object] = {} if self.seed is None else {"seed": self.seed}
        return saved | ({"varying": varying.to_json(self.places)} if self.places else {})
