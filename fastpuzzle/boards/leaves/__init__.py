"""The values of leaves, and their files."""
