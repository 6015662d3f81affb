"""The scatter, and what all charts share."""
