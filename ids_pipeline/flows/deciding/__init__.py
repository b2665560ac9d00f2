"""The decisions that cleaning takes on parsed training files: classes, kinds, drops and times."""
