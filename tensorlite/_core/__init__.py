"""Dtypes, shapes, layouts, storage and devices: what a tensor is made of."""
