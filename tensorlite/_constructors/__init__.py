"""The constructors that take no tensor, and so must import the class."""
