"""The functions behind `nn.functional`, a module per family."""
