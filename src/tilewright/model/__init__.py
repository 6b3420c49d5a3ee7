"""The model: variables, rows, an objective and perhaps a geometry. It knows no puzzle."""
