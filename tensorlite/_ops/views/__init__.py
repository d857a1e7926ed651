"""Ops that make a new Layout on the same Storage, and facts about a tensor's layout."""
