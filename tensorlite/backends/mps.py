"""Apple's GPU, which tensorlite does not use."""


def is_available() -> bool:
    """False."""
    return False


is_built = is_available
