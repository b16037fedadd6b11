"""A player's further questions: plays and rows, anagrams, and the census."""
