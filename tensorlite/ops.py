"""Where PyTorch keeps the compiled ops of extensions. tensorlite has none."""

from typing import NoReturn

from ._core.naming import refusing as _refusing

__all__ = ["load_library"]


def load_library(path: str) -> NoReturn:
    """Raises OSError, which tells a package to do without its compiled ops."""
    raise OSError(f"tensorlite cannot load compiled ops, such as those of {path}")


__getattr__ = _refusing(__name__)
