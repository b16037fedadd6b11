"""Turns a cryptogram's text and clues into symbols and starting keys."""
