"""Times isles beside its peers. `benchmarks/run` installs what this needs and starts it."""
