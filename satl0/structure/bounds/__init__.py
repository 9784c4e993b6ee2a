"""The bounds behind cardinality encodings, such as those of PySAT's `CardEnc`. See decoding.py."""
