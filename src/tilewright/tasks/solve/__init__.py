"""Finding, listing and counting tilings."""
