"""The tuners. Each is a function that spends the budget on a `Problem`."""
