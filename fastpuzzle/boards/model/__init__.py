"""The rules, moves and the values of leaves, which every other part of boards uses."""
