"""Apple's GPU, which tensorlite does not use."""


def is_available() -> bool:
    """False.

    Lessons ask it to choose a device.

    >>> device = "mps" if torch.backends.mps.is_available() else "cpu"
    """
    return False


is_built = is_available
