"""From a file's bytes to chunks of rows. Training and scoring read through this one parser.

A chunk has a Float32 column wherever all of its values are plain numbers, and the text as written elsewhere.
What that text means is settled by `values`, once the column's kind is known.
"""
