"""Reading a recording, editing its repetitions, and putting it together again."""
