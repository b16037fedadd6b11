"""How boards and racks are held as bytes. The constants are in _codes.pxd."""
