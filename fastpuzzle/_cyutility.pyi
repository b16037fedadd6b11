# Cython generates this module: the memoryview support that the other extensions share.
