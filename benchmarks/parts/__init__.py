"""The parts of the speed benchmark. Each has `measure(workspace)`, which yields the rows of one table."""
