"""Rotating blocks: turn the blocks of a grid until each row and column has each symbol once."""
