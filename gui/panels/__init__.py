"""The panels and tabs around the scatter."""
