"""File plumbing that both front ends and the pictures share."""
