"""Immutable tables, the edits on them, and the model that a user asks for."""
