"""Each descriptor on an example small enough to work by hand, and beside scikit-image's where it has one."""

import numpy as np
import pytest
from skimage import feature, transform

from lpr_agent.alpr.classical import blocks, codes, haar
from lpr_agent.alpr.classical.descriptors import DESCRIPTORS
from lpr_agent.alpr.classical.windows import MOST_PIXELS, Search, Sheets, Windows
from lpr_agent.evaluation.study.examples import overlaps

# Clockwise from the top left, the neighbours less the centre are 2, 40, 0, -30, -4, 5, -20, 11. Their mean size is 14.
PATCH = np.array([[52, 90, 50], [61, 50, 20], [30, 55, 46]], np.uint8)
NOISE = np.random.default_rng(0).integers(0, 256, (48, 80), np.uint8)


def one_window(name, grey):
    return Windows(Sheets([grey], np.zeros((1, 3), int), np.zeros((1, 4))), DESCRIPTORS[name]).features()[0]


def test_ltp():
    assert codes.ltp(PATCH)[:, 1, 1].tolist() == [0b01000101, 0b00010010]


def test_lgp():
    assert codes.lgp(PATCH)[0, 1, 1] == 0b01010010


def test_clbp():
    sides, corners = codes.clbp(PATCH)[:, 1, 1]
    assert (sides, corners) == (0b11_01_10_10, 0b10_10_00_01)  # 40, -30, 5, 11 and 2, 0, -4, -20


def test_mb_lbp():
    assert codes.mb_lbp(np.kron(PATCH, np.ones((3, 3), np.uint8)))[0, 4, 4] == 0b11100101
    integral = transform.integral_image(NOISE.astype(np.float32))
    for row, column in ((0, 0), (7, 31), (39, 71)):
        assert codes.mb_lbp(NOISE)[0, row + 4, column + 4] == feature.multiblock_lbp(integral, row, column, 3, 3)


def test_lbp():
    grey = np.full((5, 5), 10, np.uint8)
    grey[2, 2], grey[2, 4], grey[0, 2] = 50, 90, 90  # the first bit is two to the right, and the third two above
    assert codes.lbp(grey)[0, 2, 2] == 0b101


def test_uniform_patterns_have_a_bin_each_and_the_rest_share_one():
    assert codes.UNIFORM_BINS[[0b0, 0b1, 0b10, 0b11, 0b100, 0b101, 0b110, 255]].tolist() == [0, 1, 2, 3, 4, 58, 5, 57]
    theirs = feature.local_binary_pattern(NOISE, 8, 2, "nri_uniform").ravel()
    ours = codes.UNIFORM_BINS[codes.lbp(NOISE)].ravel()
    assert len(set(zip(ours, theirs, strict=True))) == len(set(ours)) == len(set(theirs)) > 50


def test_a_histogram_holds_the_roots_of_a_blocks_shares():
    planes = np.zeros((1, 16, 24), np.uint8)
    planes[0, :8, :8] = 7
    first, second = blocks.histograms(planes)[0]
    assert first[[0, 7]] == pytest.approx([0.75**0.5, 0.5]) and np.count_nonzero(first) == 2 and second[0] == 1


def test_hog():
    """An edge along the middle of a block points at 90 degrees, the fifth bin, equally in all four cells."""
    grey = np.zeros((16, 40), np.uint8)
    grey[8:, :] = 200
    expected = np.zeros((1, 4, 4, 9))
    expected[..., 4] = 0.5
    assert blocks.hog(grey) == pytest.approx(expected.reshape(1, 4, 36), abs=0.01)
    grey = np.zeros((32, 48), np.uint8)
    grey[2:5, 42:45] = 200
    assert np.argwhere(blocks.hog(grey).any(axis=2)).tolist() == [[0, 4]]


def test_hog_lbp_is_both():
    both = np.r_[one_window("hog", NOISE), one_window("lbp-uniform", NOISE)]
    assert len(both) == 21 * 36 + 8 * 59 and np.array_equal(one_window("hog-lbp", NOISE), both)


def test_glcm():
    """In stripes of levels 0 and 2, the pairs across are half (0, 2) and half (2, 0), and those down are alike."""
    stripes = np.tile(np.array([0, 32], np.uint8), (24, 12))
    across, down = blocks.glcm(codes.level_pairs(stripes))[0, 0].reshape(2, 5)
    assert across == pytest.approx([4, 2, 1 / 5, 0.5**0.5, -1]) and down == pytest.approx([0, 0, 1, 0.5**0.5, 1])
    matrix = feature.graycomatrix(NOISE[8:24, 16:33] // 16, [1], [0], 16)
    names = ("contrast", "dissimilarity", "homogeneity", "energy", "correlation")
    theirs = [feature.graycoprops(matrix, name).item() for name in names]
    assert blocks.glcm(codes.level_pairs(NOISE))[1, 2, :5] == pytest.approx(theirs, abs=1e-4)


def test_haar():
    """The right half is 20 brighter: 512 pixels of -10 or 10, over the root of 512 (100 + 4) with the noise."""
    grey = np.full((32, 64), 100, np.uint8)
    grey[:, 32:] = 120
    pixels, each = haar.patches(grey)[0, 0], 10 / (512 * 104) ** 0.5
    assert pixels @ haar.mask(haar.EDGE, 0, 14, 4, 2) == pytest.approx(16 * each)
    assert pixels @ haar.mask(haar.LINE, 0, 14, 4, 2) == pytest.approx((8 + 16 - 8) * each)
    assert pixels @ haar.mask(haar.DIAGONAL, 0, 14, 4, 2) == pytest.approx(0, abs=1e-6)
    window = NOISE[:16, :32].astype(int)
    places = np.empty(1, object)
    places[0] = [[(2, 3), (5, 8)], [(2, 9), (5, 14)]]
    theirs = feature.haar_like_feature(transform.integral_image(window), 0, 0, 32, 16, np.array(["type-2-x"]), places)
    assert window.ravel() @ haar.mask(haar.EDGE, 2, 3, 4, 6) == theirs[0]


@pytest.mark.parametrize("name", DESCRIPTORS)
def test_the_dense_scan_equals_each_windows_own_product(name):
    random = np.random.default_rng(1)
    windows = Windows(
        Sheets.pyramid(random.integers(0, 256, (70, 150, 3), np.uint8), Search(3.5, 50)), DESCRIPTORS[name]
    )
    features = windows.features()
    weights = random.standard_normal(features.shape[1]).astype(np.float32)
    assert len(windows) > 50 and windows.dot(weights) == pytest.approx(features @ weights, rel=1e-3, abs=1e-2)


@pytest.mark.parametrize("aspect", [1.4, 2.0, 3.6])
def test_some_window_fits_any_plate(aspect):
    random = np.random.default_rng(2)
    boxes = Sheets.pyramid(np.zeros((480, 640, 3), np.uint8), Search(aspect, 60)).boxes
    widths = random.uniform(60, 200, 100)
    plates = np.c_[random.uniform(60, 240, (100, 2)), widths, widths / aspect]
    assert overlaps(plates, boxes).max(axis=1).min() > 0.5


def test_a_huge_image_is_searched_within_the_limit():
    sheets = Sheets.pyramid(np.zeros((3000, 4000, 3), np.uint8), Search(3.5, 16))
    assert 0.9 < sheets.codes(np.asarray)[0].size / MOST_PIXELS < 1.01
