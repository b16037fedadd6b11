"""Makes new codewords."""
