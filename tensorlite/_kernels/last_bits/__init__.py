"""Code whose only purpose is to give PyTorch's very bits, where any answer would be as right.

Lessons print those bits: the last digit of a sum, the middle of a range, which of two equal values
`sort` puts first. Each rule here was found by experiment, and most apply to small tensors only.
"""
