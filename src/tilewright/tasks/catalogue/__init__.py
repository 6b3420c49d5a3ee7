"""Finding puzzles by file or by name."""
