"""The verbs of `Warehouse`, a class for each task. Each is a few lines, and imports what it needs when it is called.

The command line is made from them: a public method is a command, its parameters are the arguments and options, and its
docstring is the help. That has a summary, "Args:" with every parameter, "Returns:", and an "Example:" of the command.
Among the "Args:", the line $SKIP_GRAM stands for the skip-gram's options, which `base.py` explains once.
"""
