"""PyTorch's text for a tensor."""
