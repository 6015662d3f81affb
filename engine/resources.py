"""Where the shipped files are: the same place in a checkout, a wheel and a bundle."""

from pathlib import Path

RESOURCES = Path(__file__).resolve().parent.parent / "resources"
