"""The layers: each holds its parameters and settings, and calls one function."""
