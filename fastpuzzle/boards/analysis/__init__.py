"""Simulation, win chances, the pre-endgame, the endgame and reviews."""
