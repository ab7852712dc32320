"""The light and the weather. The world's shaders draw what depends on distance, and `camera_effects` the rest."""

from dataclasses import dataclass

Rgb = tuple[float, float, float]


@dataclass(frozen=True)
class Conditions:
    light: Rgb = (1.0, 1.0, 1.0)  # the share of each of the day's colours that is left
    headlights: Rgb | None = None  # the same, added, in the middle of the beam and close by
    fog_distance: float | None = None  # at which contrast is halved, m
    noise: float = 0.0  # of the sensor at its higher gain, as a share of full scale, on top of the camera's own
    rain: bool = False


FOG_COLOUR = (0.74, 0.755, 0.77)
BEAM = {"across": 0.75, "up": 0.3, "reach": 0.7}  # standard deviations in radians, and where it is halved in metres
CONDITIONS = {
    "day": Conditions(),
    "dusk": Conditions(light=(0.66, 0.44, 0.28), noise=0.01),
    "night": Conditions(light=(0.13, 0.155, 0.2), headlights=(0.63, 0.58, 0.48), noise=0.02),
    "rain": Conditions(light=(0.72, 0.75, 0.8), fog_distance=3.0, noise=0.005, rain=True),
    "fog": Conditions(fog_distance=0.7),
}
