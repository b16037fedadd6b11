"""Reads a text's symbols and clues, and searches for its keys under a language model."""
