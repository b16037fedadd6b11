"""Finding moves: the word table, cross-checks, the slot search and the sheet."""
