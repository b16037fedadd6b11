"""The searches for moves, the tables of words that they read, and what they find."""
