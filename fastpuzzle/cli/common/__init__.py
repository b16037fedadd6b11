"""What the commands share: flags, word lists and output."""
