"""What other engines take for granted: the tiles that a list's name implies, and their order."""

import string

A_TO_Z = tuple(string.ascii_lowercase)

# In KWG and KLV files, the tiles have these numbers, from 1.
_ORDERS = {
    "english": " ".join(A_TO_Z),
    "french": " ".join(A_TO_Z),
    "dutch": " ".join(A_TO_Z),
    "catalan": "a b c ç d e f g h i j l l·l m n ny o p qu r s t u v x z",
    "german": "a ä b c d e f g h i j k l m n o ö p q r s t u ü v w x y z",
    "spanish": "a b c ch d e f g h i j l ll m n ñ o p q r rr s t u v x y z",
    "polish": "a ą b c ć d e ę f g h i j k l ł m n ń o ó p r s ś t u w y z ź ż",
    "norwegian": "a b c d e f g h i j k l m n o p q r s t u v w x y ü z æ ä ø ö å",
}
TILE_ORDERS = {name: tuple(order.split()) for name, order in _ORDERS.items()}

_NAME_STARTS = {
    "english": ("CSW", "NWL", "NSWL", "TWL", "OWL", "OSPD", "OSW", "CEL", "ECWL"),
    "french": ("FRA",),
    "dutch": ("DSW",),
    "catalan": ("DISC",),
    "german": ("RD", "CGL"),
    "spanish": ("FISE", "FILE"),
    "polish": ("OSPS",),
    "norwegian": ("NSF",),
}


def tiles_of_list(name: str) -> str | None:
    """The bundled tile set that goes with a list such as "FRA20", if its name is known."""
    for tile_set, starts in _NAME_STARTS.items():
        if name.upper().startswith(starts):
            return tile_set
    return None
