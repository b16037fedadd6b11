"""Word lists: reading them, and packing them for the kernels."""
