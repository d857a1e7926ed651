"""The transforms as objects. `v2` derives its own from these."""
