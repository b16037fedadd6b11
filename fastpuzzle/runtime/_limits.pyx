"""The limits that both the kernels and their Python callers check. They are in _limits.pxd."""
