"""Word lists and other bundled data. The scripts in tools/ rebuild them."""
