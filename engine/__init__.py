"""Slopewise's data, mathematics and files. Nothing here imports Qt."""

__version__ = "0.1.0"
