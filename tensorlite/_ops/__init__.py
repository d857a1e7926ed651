"""The ops, a package per family.

A family's `__init__.py` gathers the functions that its files list in `__all__`, and binds the
Tensor methods. Its `driver.py` has what its ops share. The other files are named after their ops.
"""
