"""Times every feature, through the command line and through Python.

What starts the cases imports no large library: a process's peak memory is never less than that of
the process that started it.
"""
