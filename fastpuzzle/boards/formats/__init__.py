"""Reads and writes boards and leaves, as plain data."""
