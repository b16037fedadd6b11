"""Finding moves: the word table, cross-checks, the slot search, the vector search, the sheet."""
