"""Codewords, in which each number stands for a letter and every word is listed."""
