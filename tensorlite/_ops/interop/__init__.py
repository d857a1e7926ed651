"""NumPy, DLPack, pickle, and the raw storage."""
