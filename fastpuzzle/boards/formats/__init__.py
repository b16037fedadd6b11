"""Reads boards and leaves from text and files, to plain data."""
