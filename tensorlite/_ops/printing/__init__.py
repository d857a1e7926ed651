"""A tensor as text, character for character as PyTorch prints it."""
