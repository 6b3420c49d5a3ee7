"""The characters with which a tiling is printed."""

COLOURS = "ABCD"
"""For the style `colours`, in which neighbouring pieces differ."""
HOLE = "X"
"""Where the region has no cell, in the styles `numbers`, `colours` and `orientations`."""
