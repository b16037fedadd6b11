"""What racks and boards share: tile sets, rack text, batches of racks, and the bag."""
