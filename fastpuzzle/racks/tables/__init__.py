"""What is built in advance for a search of racks, when, and within which budget."""
