"""Edge puzzles: tiles, layouts, tile lists and moves."""
