"""Cryptograms, whose readings are ranked by how likely they are."""
