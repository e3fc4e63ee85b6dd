"""Measuring a model on people that it has never seen, and the report of it."""
