"""Finds the keys of a codeword, explains them, and advises a solver who is stuck."""
