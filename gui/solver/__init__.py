"""The solver tab."""
