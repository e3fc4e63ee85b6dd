"""What a model sees of a repetition: its route and pose, sides and contacts."""
