"""One module for each `ormot` command, with `configure(parser)` and `run(arguments)`.

A module imports what is heavy inside `run`, so that `ormot --help` answers at once.
"""
