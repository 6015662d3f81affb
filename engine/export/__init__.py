"""A fit in other tools' terms: one module for each format, listed in `formats`."""
