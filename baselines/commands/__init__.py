"""One module a command, each with `add_arguments` and `execute`, and light until it is executed."""
