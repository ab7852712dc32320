"""Where things are on a car's panel, in pixels of its texture."""

import string

LETTERS = string.ascii_uppercase
DIGITS = string.digits

TEXTURE_WIDTH, TEXTURE_HEIGHT = 600, 1800
PLATE_TOP, PLATE_BOTTOM = 1251, 1549
LABEL_ORIGIN = (30, 1050)
TEXT_ORIGIN = (48, 1305)
TEXT_PITCH = 100
TEXT_SLOTS = (0, 1, 3, 4)  # the emblem takes the slot between the letters and the digits
