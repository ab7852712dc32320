"""Training of the vehicle and wheel detector, and of the wheel matcher."""
