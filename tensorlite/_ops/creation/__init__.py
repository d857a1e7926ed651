"""New tensors that are modelled on an existing one."""
