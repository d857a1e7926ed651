"""Copies, casts, fills, and reading values out."""
