"""From a table to numbers: the design, its summary, losses and penalties."""
