"""Model families, and the detector that scoring loads."""
