"""The files and texts in which codewords come."""
