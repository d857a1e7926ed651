"""Ops that copy elements into a new arrangement."""
