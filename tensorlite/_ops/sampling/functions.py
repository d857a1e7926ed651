"""This family's top-level names."""
