"""What the plate detector and the vehicle detector share: their grid of cells, and the shapes that they find."""
