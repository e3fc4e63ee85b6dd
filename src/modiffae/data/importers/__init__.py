"""Published data sets, turned into a folder of clips with a label table."""
