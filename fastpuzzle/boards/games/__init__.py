"""Leaves and their training, self-play, and recorded games."""
