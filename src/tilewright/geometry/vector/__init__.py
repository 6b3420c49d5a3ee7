"""Shapes from vector drawings: SVG and DXF files."""
