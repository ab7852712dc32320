"""Each network's endless examples, from its recipe."""

from collections.abc import Iterator

from lpr_agent.dice import Dice
from lpr_agent.errors import LprError
from lpr_agent.images import load_named_image
from lpr_agent.training.alpr.detector_samples import detector_samples
from lpr_agent.training.alpr.photos import load_photos
from lpr_agent.training.alpr.reader_samples import reader_samples
from lpr_agent.training.alpr.stock import training_stock
from lpr_agent.training.pictures import load_pictures
from lpr_agent.training.pool import Sample, Source
from lpr_agent.training.recipe import DETECTOR, MATCHER, READER, VEHICLE_DETECTOR, Recipe
from lpr_agent.training.wheels import detector_samples as vehicles
from lpr_agent.training.wheels.matcher_samples import matcher_samples
from lpr_agent.vehicles.labels import read_side_views


def sample_source(recipe: Recipe) -> Source:
    if recipe.network == MATCHER:
        return lambda seed: matcher_samples(Dice(seed))
    return _vehicle_source(recipe) if recipe.network == VEHICLE_DETECTOR else _plate_source(recipe)


def _plate_source(recipe: Recipe) -> Source:
    photos = load_photos(recipe.data)
    if recipe.network == READER and photos and not any(rows for photo in photos for _, rows in photo.plates):
        raise LprError("the reader learns from the text column of labels.csv, and it is empty")
    samples = detector_samples if recipe.network == DETECTOR else reader_samples

    def source(seed: int) -> Iterator[Sample]:
        dice = Dice(seed)
        stock = training_stock(
            dice, recipe.fonts, recipe.slogan_fonts, [photo.blank for photo in photos], recipe.variety
        )
        return samples(dice, stock, photos, recipe.real_share)

    return source


def _vehicle_source(recipe: Recipe) -> Source:
    views = [view for folder in recipe.data for view in read_side_views(folder)]
    photos = [vehicles.WheelPhoto(load_named_image(view.path), view.wheels) for view in views]
    # What lies above a photo's wheels is roadside, and safely free of them.
    roadsides = [photo.image[: int(min(top for _, top, _, _ in photo.wheels))] for photo in photos]
    pictures = load_pictures(recipe.backdrops) + [roadside for roadside in roadsides if len(roadside) > 32]
    return lambda seed: vehicles.detector_samples(Dice(seed), pictures, photos, recipe.real_share)
