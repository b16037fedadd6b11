"""Moves on a whole board."""
