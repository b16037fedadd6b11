"""The game state, recorded games, self-play and training."""
