"""The palette. Every colour is translucent, so the page's own text reads on it in any theme."""

Color = tuple[int, int, int]

BLUE = (56, 132, 255)
ORANGE = (255, 140, 30)
GREEN = (30, 185, 110)
PINK = (245, 70, 150)
VIOLET = (150, 95, 255)
YELLOW = (240, 200, 20)
TEAL = (10, 200, 200)
RED = (240, 60, 60)
GRAY = (128, 128, 128)

_DISTINCT = (BLUE, ORANGE, GREEN, PINK, VIOLET, YELLOW, TEAL, RED)
_RAMPS = ((TEAL, BLUE, VIOLET, PINK), (YELLOW, ORANGE, RED), (GREEN, YELLOW))


def tint(color: Color, opacity: float = 0.3) -> str:
    """`color` as CSS."""
    return f"rgba({color[0]},{color[1]},{color[2]},{opacity:.2f})"


FAINT = tint(GRAY, 0.1)
LINE = tint(GRAY, 0.6)


def distinct(number: int) -> Color:
    """A colour that differs from those of the numbers around it."""
    return _DISTINCT[number % len(_DISTINCT)]


def ramp(family: int, step: int, steps: int) -> str:
    """One of `steps` fills that run smoothly through a family of colours."""
    stops = _RAMPS[family % len(_RAMPS)]
    whole, part = divmod(step / steps * (len(stops) - 1), 1)
    start, end = stops[int(whole)], stops[int(whole) + 1]
    red, green, blue = (round(a + (b - a) * part) for a, b in zip(start, end, strict=True))
    return tint((red, green, blue), 0.36)
