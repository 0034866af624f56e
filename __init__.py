"""Distribution learning: `hedgerow.core` has the mathematics, and `hedgerow.viz` the pictures."""
