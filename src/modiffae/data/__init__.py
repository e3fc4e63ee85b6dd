"""Labels and attributes, repetitions, cleaning, splits and importers."""
