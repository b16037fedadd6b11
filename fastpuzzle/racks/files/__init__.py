"""Streams racks from a file, through an index, into another file."""
