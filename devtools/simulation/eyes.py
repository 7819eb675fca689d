"""Matrices that act on linear RGB."""

GREY = [[0.21, 0.72, 0.07]] * 3
DEUTERANOPIA = [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]]
"""From Machado, Oliveira and Fernandes, 2009."""
