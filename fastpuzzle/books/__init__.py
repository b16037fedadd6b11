"""Chooses the puzzles of a book, and lays out its pages."""
