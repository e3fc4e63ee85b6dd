"""Swapped, fallen and drifting markers, found by the distances that a body never changes."""
