"""The autograd engine: graph nodes, the backward walk and grad modes."""
