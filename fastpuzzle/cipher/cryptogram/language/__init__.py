"""The language model, which scores words, phrases and spellings."""
