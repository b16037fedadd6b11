"""A codeword as plain data, the search for its keys, explanations and advice."""
