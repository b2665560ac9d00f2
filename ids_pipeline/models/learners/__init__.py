"""One module per library: each fits and loads the families that name it."""
