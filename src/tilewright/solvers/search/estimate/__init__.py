"""The size of a search, by sampling."""
