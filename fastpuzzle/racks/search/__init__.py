"""The loops that take one rack, or a batch, to a table or to the scan."""
