"""Replies, simulation, win chances, the endgame and reviews."""
