"""From a puzzle to its model."""
