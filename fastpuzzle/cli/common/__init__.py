"""What the commands share: flags, word lists, output and progress."""
