"""Which words a rack of tiles can make."""
