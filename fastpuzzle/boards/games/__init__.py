"""Boards, positions and their replies, games and their records, self-play, and leaves."""
