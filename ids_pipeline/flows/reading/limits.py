"""The largest inputs that are read. Real flow files stay far below each."""

COLUMNS = 2_000
LINE_BYTES = 1 << 20
RECORD_LINES = 50
"""How many lines a row may span, through line breaks in quotes."""
DEBRIS_LINES = 500_000
"""Lines in one block, nine tenths of which are not rows."""
LEVELS = 100_000
CLASSES = 1_000
EXPANSION = 500
"""A compressed file may grow this many times, or to `UNPACKED_BYTES` if that is more."""
UNPACKED_BYTES = 256 << 20
NESTING = 3
"""Archives within archives."""
