"""`Module`, built up one concern at a time, and the containers."""
