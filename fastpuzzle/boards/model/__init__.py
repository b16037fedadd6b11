"""The rules, a board and a move, with their text and their pictures."""
