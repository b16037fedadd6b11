"""Reads word-list files. Every guess about their layout is in this folder.

The rules, in order. They judge the first 2,000 lines, so that the rest can stream.

1. `reader`: lines that start with # are comments. Text that opens like JSON is JSON, and a count
   above "cat/SM" is Hunspell, which is refused. A program's one array of strings gives those.
2. `tables`: it is a table if most lines have a separator after their first cell, or if any has a
   tab. Otherwise each line is an entry, and a first line "word" is a heading in a .csv or a .tsv,
   or out of order above a sorted list. With `join_phrases`, spaces part cells only after a word in
   capitals, under a header, or in pairs.
3. `columns`: the words are under a heading such as "word", or else in the first column of words
   that has no gaps and holds no labels, hooks or alphagrams. Lines like "bcfm AA hls" give their
   word in capitals.
4. `tables`: a title, a closing total and the run-on lines of a definition are skipped.
5. `json_lists`: an array holds words or records, and an object is keyed by words, unless it only
   wraps a list: a long one, or one among keys such as "name" and "version".

A guess that skips a line, or drops cells that could be words, comes with a warning.
"""
