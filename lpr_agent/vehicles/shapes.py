"""The sizes that the vehicle networks and the code around them agree on."""

VEHICLE, WHEEL, FRONT_WHEEL = range(CLASSES := 3)

# Widths in pixels at which the detector is shown a vehicle to find its wheels, and a wheel to place it exactly.
VEHICLE_WIDTH = 168
CLOSE_WHEEL = 52

WHEEL_SIDE = 100  # of a wheel's crop
RINGS, RAYS = 20, 96  # of the crop, unrolled
SIGNATURE = 64  # numbers

# Two wheels score sigmoid(STEEPNESS * (the cosine of their signatures - EVEN_COSINE)).
STEEPNESS, EVEN_COSINE = 14.0, 0.62
