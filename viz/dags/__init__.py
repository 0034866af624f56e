"""Which variables depend on which."""
