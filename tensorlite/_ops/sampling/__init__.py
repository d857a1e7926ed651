"""Random values, drawn from PyTorch's seeded stream."""
