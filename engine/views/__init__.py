"""What the plots show, as plain arrays."""
