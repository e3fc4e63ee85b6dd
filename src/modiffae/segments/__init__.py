"""Finding the repetitions in a recording, and joining them again."""
