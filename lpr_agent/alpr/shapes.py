"""The sizes and the alphabet that the networks and the code around them agree on."""

ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
BLANK = 0  # CTC's "no character"; a character's class is its place in the alphabet plus one

READER_WIDTH, READER_HEIGHT = 128, 48
READER_ROWS = 2
READER_STEPS = 32  # columns for each row
LONGEST_ROW = 14

# The widths of plate, in pixels of its own level, that each head learns to find.
COARSE_WIDTHS = (18.0, 320.0)
FINE_WIDTHS = (11.0, 60.0)
