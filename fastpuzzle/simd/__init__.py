"""The vector steps of the rack kernels, for each instruction set."""
