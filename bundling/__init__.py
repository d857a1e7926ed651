"""Builds the wheel's files from the source. docs/wheel.md says why, and what changes."""
