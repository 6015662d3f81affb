"""Opening, saving and autosaving, as the window offers them."""
