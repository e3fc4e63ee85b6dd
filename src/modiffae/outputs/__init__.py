"""What a command may write over, and keeping two runs out of one folder."""
