"""Bodies: their names, axes, chains, placing and pose representations."""
