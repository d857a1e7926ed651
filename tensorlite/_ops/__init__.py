"""The ops, a package per family.

In each family, `functions.py` lists the top-level names and `methods.py` binds the Tensor methods.
"""
