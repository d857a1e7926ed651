"""New tensors that are modelled on an existing one, and what all constructors share."""
