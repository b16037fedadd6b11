"""Which of a rack's words are wanted: those that pass the filters, or the best play."""
