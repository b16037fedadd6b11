"""A codeword as plain data, which the other folders share: its grid, symbols and key."""
