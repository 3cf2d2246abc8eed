"""Each module has a `workload()` that builds its inputs and returns the work to time."""
