"""Reads word-list files. Their layout is judged from the first lines, so that the rest can stream.

`reader` tells a plain list from a table and from JSON or code. `tables` and `json_lists` turn
those into records, and `columns` finds the words among them. Where two columns could hold the
words, the file is refused.
"""
