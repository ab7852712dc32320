"""Training of the plate detector and the plate reader, and the synthetic plates they learn from."""
