"""Slopewise beside its peers, on the same seeded synthetic data. Run with scripts/bench."""
