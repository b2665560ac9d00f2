"""Running a detector on a live network."""
