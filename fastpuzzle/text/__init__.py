"""Reading and writing text files, letters, and SVG."""
