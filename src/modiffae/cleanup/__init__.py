"""Making edited points obey the floor and the body again."""
