"""The transfer-matrix method, which counts, draws and optimises without listing tilings.

A *sweep* visits the cells in a fixed order, and at each one lays a placement that starts there, or
passes on. Two partial tilings that cover the same cells ahead of the sweep, and have the same
pieces left, can be finished in the same ways. So they are *merged* into one *state*, whose *key*
is a bit string of just those facts. A *layer* is all the states at one cell, each with the number
of partial tilings that it stands for.
"""
