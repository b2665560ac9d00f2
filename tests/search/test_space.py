import numpy as np
import pytest

from ids_pipeline.models.space import among, between
from ids_pipeline.search.sampling import cap_for, thinned, training_rows
from ids_pipeline.search.space import Space

SPACE = Space({"depth": between(1, 4), "rate": between(0.01, 1.0, log=True), "kind": among("x", None)})


def test_the_corners_of_the_cube_are_the_ends_of_the_space():
    assert SPACE.at(np.zeros(3)) == {"depth": 1, "rate": 0.01, "kind": "x"}
    assert SPACE.at(np.ones(3)) == {"depth": 4, "rate": 1.0, "kind": None}
    assert SPACE.at(np.full(3, 0.5))["rate"] == pytest.approx(0.1)


def test_whole_numbers_get_equal_shares():
    depths = [SPACE.at(np.full(3, place))["depth"] for place in (np.arange(40) + 0.5) / 40]
    assert np.bincount(depths).tolist() == [0, 10, 10, 10, 10]


def test_a_grid_has_each_point_once():
    points = SPACE.grid(3, 100, np.random.default_rng(0))
    assert len({str(point) for point in points}) == len(points) == 3 * 3 * 2


def test_a_vast_grid_is_sampled_without_being_built():
    vast = Space({f"p{number}": between(0.0, 1.0) for number in range(40)})
    assert len(vast.grid(10, 5, np.random.default_rng(0))) == 5


def test_thinning_keeps_rare_classes_whole_and_every_class_its_weight(small_folds):
    thin, classes = thinned(small_folds, 1000), len(small_folds.header.classes)
    rarest = np.bincount(small_folds.real.y).argmin()
    assert training_rows(thin) == pytest.approx(1000, rel=0.05)
    assert (thin.real.y == rarest).sum() == (small_folds.real.y == rarest).sum()
    for fold in range(small_folds.header.count):
        before, after = (each.real[each.fold == fold].class_weight(classes) for each in (small_folds, thin))
        assert after == pytest.approx(before, rel=1e-5)


def test_small_data_needs_no_cap(small_folds):
    assert cap_for(small_folds, 10**6) is None
