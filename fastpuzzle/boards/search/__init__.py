"""The kernels that find moves, and the choice between them."""
