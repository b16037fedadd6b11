"""Ciphers: each number or sign stands for one letter, and the words are in a word list."""
