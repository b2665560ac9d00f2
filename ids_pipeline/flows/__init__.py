"""Reading, cleaning, splitting and balancing flows."""
