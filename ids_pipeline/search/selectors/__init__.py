"""The selectors. Each takes a `Selection` and its settings, and returns a `Choice`."""
