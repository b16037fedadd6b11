"""The exact search of a game whose bag is empty."""
