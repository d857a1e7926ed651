"""Named dimensions. A named tensor wraps a plain one, so a plain one pays nothing for them."""
