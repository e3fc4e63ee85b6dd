"""One account of how two performances differ, for `compare`, `edit` and `score`."""
