"""Number crunching: ndarray in, ndarray out. Nothing here knows what a Tensor is."""
