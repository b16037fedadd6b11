"""Boards, games and their records, self-play, and leaves with their training."""
