"""Where things are on a car's panel, in pixels of its texture and of its rectified image."""

import string

LETTERS = string.ascii_uppercase
DIGITS = string.digits

TEXTURE_WIDTH, TEXTURE_HEIGHT = 600, 1800
PLATE_TOP, PLATE_BOTTOM = 1251, 1549
LABEL_ORIGIN = (30, 1050)
TEXT_ORIGIN = (48, 1305)
TEXT_PITCH = 100
TEXT_SLOTS = (0, 1, 3, 4)  # the emblem takes the slot between the letters and the digits

# A rectified panel has the true shape, 3 by 4, and about the detail of the closest view from the lane.
PANEL_WIDTH, PANEL_HEIGHT = 96, 128
PANEL_CORNERS = ((0, 0), (PANEL_WIDTH, 0), (PANEL_WIDTH, PANEL_HEIGHT), (0, PANEL_HEIGHT))
INK_LEFT, INK_RIGHT, INK_MIDDLE, INK_HEIGHT = 9.3, 86.0, 100.2, 9.0  # of the plate's characters, once rectified
