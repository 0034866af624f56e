"""EWA and RWM on experts that are few enough to see."""
