"""The searches for a cryptogram's key, with spaces and without."""
