"""Finding out which attributes, and which values, are read reliably on new people."""
