"""What a fit says: metrics, inference, cross-validation and checks."""
