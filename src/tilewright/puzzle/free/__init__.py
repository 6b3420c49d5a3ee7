"""The lattice `free`: shapes in the user's units, at real positions."""
