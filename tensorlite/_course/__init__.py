"""The `tensorlite` command: run a PyTorch lesson, or check a course against its saved text."""
