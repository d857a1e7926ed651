"""A tensor's own autograd state, and starting the backward walk."""
