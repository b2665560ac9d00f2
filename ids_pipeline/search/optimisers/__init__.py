"""Population methods on the unit cube. A new one is a module with `steps`, and a line in `methods.OPTIMISERS`."""
