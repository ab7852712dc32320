"""Lenses, encodings and the checks on frames."""

import math
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from floors import BARREL, Floor

from lpr_agent.arena.effects import packed
from lpr_agent.encoding import encode
from lpr_agent.errors import LprError
from lpr_agent.vision.camera import Camera, CameraSettings
from lpr_agent.vision.frames import FrameGuard, FrameSettings
from lpr_agent.vision.lens import Lens
from lpr_agent.vision.pixels import from_compressed, from_image

K = [381.0, 0, 325.0, 0, 384.0, 236.0, 0, 0, 1]
LENSES = [
    BARREL,
    Lens.calibrated(640, 480, K, "rational_polynomial", [0.5, 0.02, 0, 0, 0, 0.8, 0.1, 0]),
    Lens.calibrated(640, 480, K, "equidistant", [-0.03, 0.01, 0, 0]),
    Lens.calibrated(640, 480, K, "", []),
]
COLOUR = (200, 120, 40)
RGB = np.full((8, 12, 3), COLOUR, np.uint8)
Y, U, V = 132, 81, 169  # that colour in BT.601


def message(encoding, rows, padding=0, height=8, big_endian=False):
    rows = np.pad(
        np.ascontiguousarray(rows).view(np.uint8).reshape(len(rows), -1), ((0, 0), (0, padding)), constant_values=9
    )
    return SimpleNamespace(
        width=12, height=height, encoding=encoding, step=rows.shape[1], is_bigendian=big_endian, data=rows.tobytes()
    )


def mosaic(pattern):
    return np.tile(np.uint8([COLOUR["rgb".index(letter)] for letter in pattern]).reshape(2, 2), (4, 6))


IMAGES = {
    "rgb8": RGB,
    "bgr8": RGB[..., ::-1],
    "bgra8": cv2.cvtColor(RGB, cv2.COLOR_RGB2BGRA),
    "rgb16": RGB.astype("<u2") * 257,
    "yuv422": np.tile(np.uint8([U, Y, V, Y]), (8, 6)),
    "yuv422_yuy2": np.tile(np.uint8([Y, U, Y, V]), (8, 6)),
    "nv21": np.vstack([np.full((8, 12), Y, np.uint8), np.tile(np.uint8([V, U]), (4, 6))]),
    **{f"bayer_{pattern}8": mosaic(pattern) for pattern in ("rggb", "bggr", "gbrg", "grbg")},
}


@pytest.mark.parametrize("padding", [0, 7])
@pytest.mark.parametrize("encoding", IMAGES)
def test_every_encoding_gives_the_same_colour(encoding, padding):
    assert np.abs(from_image(message(encoding, IMAGES[encoding], padding)) - RGB.astype(int)).max() <= 2


def test_grey_images_of_either_depth_and_byte_order():
    grey = np.arange(96, dtype=np.uint8).reshape(8, 12)
    deep = grey.astype(np.uint16) << 8
    for image in (
        message("mono8", grey, 3),
        message("mono16", deep),
        message("mono16", deep.astype(">u2"), big_endian=True),
    ):
        assert (from_image(image) == grey[..., None]).all()


def test_the_simulated_usb_camera_packs_what_the_agent_unpacks():
    assert np.abs(from_image(message("yuv422_yuy2", packed(RGB, "yuv422_yuy2", 64))) - RGB.astype(int)).max() <= 2


def test_compressed_images():
    assert (from_compressed(SimpleNamespace(data=encode(RGB, ".png"))) == RGB).all()
    with pytest.raises(LprError, match="not an image"):
        from_compressed(SimpleNamespace(data=b"\0\0\0\1 h264"))


@pytest.mark.parametrize("seed", range(5))
def test_no_image_message_raises_anything_but_our_error(seed):
    rng, decoded = np.random.default_rng(seed), 0
    for _ in range(400):
        width, height, step = rng.integers(0, (5, 5, 14)).tolist()
        size = step * height if rng.random() < 0.7 else int(rng.integers(40))
        fields = {"width": width, "height": height, "step": step, "data": bytes(size), "is_bigendian": False}
        try:
            assert from_image(SimpleNamespace(encoding=rng.choice([*IMAGES, "32FC1"]), **fields)).shape == (
                height,
                width,
                3,
            )
            decoded += 1
        except LprError:
            pass
    assert decoded > 20


@pytest.mark.parametrize("lens", LENSES)
def test_a_pixel_and_its_place_on_the_ground_agree(lens):
    camera, rng = Camera(CameraSettings(height=0.14, pitch=0.5), lens), np.random.default_rng(0)
    for pixel in rng.uniform((0, 150), (639, 479), (30, 2)):
        x, y = camera.ground(*pixel)
        assert np.ravel(camera.pixels(np.array([x]), np.array([y]))) == pytest.approx(pixel, abs=0.05)


def test_what_is_out_of_view_never_folds_back_into_the_frame():
    lens = Lens.calibrated(640, 480, K, "plumb_bob", [-0.13, 0, 0, 0, 0])
    assert (np.diff(lens.pixels(np.linspace(0, 20, 500), np.zeros(500))[0]) > 0).all()


def test_a_calibration_serves_at_another_resolution_but_not_another_shape():
    assert BARREL.scaled(1280, 960).spread == pytest.approx(BARREL.spread)
    with pytest.raises(LprError, match="calibration is for 640 x 480"):
        BARREL.scaled(1280, 720)


def test_an_uncalibrated_or_broken_camera_info():
    assert Lens.calibrated(640, 480, [0.0] * 9, "", []) is None
    for fields in ((0, 0, K, "", []), (640, 480, [math.nan] * 9, "", []), (640, 480, K, "spline", [1.0])):
        with pytest.raises(LprError):
            Lens.calibrated(*fields)


def test_a_driver_that_goes_round_its_old_buffers_is_frozen():
    guard, floor = FrameGuard(FrameSettings()), Floor()
    for index in range(4):
        guard.check(floor.frame(index), index, index)
    with pytest.raises(LprError, match="its image repeats"):
        guard.check(floor.frame(0), 4, 4)
    with pytest.raises(LprError, match="too old"):
        guard.check(floor.frame(5), 5, 7)


def test_one_stray_frame_costs_no_other():
    guard, floor = FrameGuard(FrameSettings()), Floor()
    guard.check(floor.frame(0), 0.0, 0.0)
    guard.check(floor.frame(1), 0.55, 0.1)
    guard.check(floor.frame(2), 0.2, 0.2)
    with pytest.raises(LprError, match="changed its size"):
        guard.check(floor.frame(3)[100:], 0.3, 0.3)
    guard.check(floor.frame(4), 0.4, 0.4)


def test_a_noise_free_camera_may_repeat_itself():
    guard, frame = FrameGuard(FrameSettings(noise_free=True)), Floor().frame()
    assert [guard.check(frame, stamp, stamp) for stamp in (1, 2)] == [True, True]


def test_a_working_camera_that_repeats_a_frame_is_not_frozen():
    guard, floor = FrameGuard(FrameSettings()), Floor()
    frames = [(0, 0.0, 0.0), (0, 0.1, 0.1), (1, 0.2, 0.2), (1, 0.2, 0.3), (2, 0.4, 0.4)]
    assert [guard.check(floor.frame(index), *times) for index, *times in frames] == [True, False, True, False, True]


@pytest.mark.parametrize(("delays", "late"), [([0.6] * 12, True), ([0.1] * 12, False), ([0.1, 0.3] * 6, False)])
def test_stamps_that_are_steadily_late_get_a_warning(delays, late):
    guard, floor = FrameGuard(FrameSettings()), Floor()
    assert all(guard.check(floor.frame(stamp), stamp, stamp + delay) for stamp, delay in enumerate(delays))
    assert ("steadily over 0.25 s late" in guard.warning) == late
