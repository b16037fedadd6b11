"""What the searches find, as users get it: moves, tables of moves, and replies."""
