"""What outlives a run: the artifact store, the warehouse, the registry, the gate."""
