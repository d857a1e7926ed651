"""cuDNN, which tensorlite does not use. Scripts may set these flags freely."""

allow_tf32 = enabled = True
benchmark = deterministic = False


def is_available() -> bool:
    """False."""
    return False


def version() -> None:
    """None, as in a PyTorch without cuDNN."""
