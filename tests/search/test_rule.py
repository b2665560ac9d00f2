import numpy as np

from ids_pipeline.models.confusion import Confusion
from ids_pipeline.search.rule import best_factors
from ids_pipeline.search.trial import Predictions


def calibrated(rows, seed):
    """Exact probabilities of a class that has 3% of the rows and overlaps the other."""
    random = np.random.default_rng(seed)
    y = (random.random(rows) < 0.03).astype(int)
    odds = 0.03 / 0.97 * np.exp(1.5 * random.normal(1.5 * y) - 1.125)
    return Predictions(y=y, weight=np.ones(rows), probabilities=np.c_[1 / (1 + odds), odds / (1 + odds)], fold=y * 0)


def macro_f1(rows, factors):
    return Confusion.of(rows.y, (rows.probabilities * factors).argmax(axis=1), 2).macro_f1


def test_factors_raise_macro_f1_on_fresh_rows():
    fresh = calibrated(50_000, 1)
    assert macro_f1(fresh, best_factors(calibrated(20_000, 0), "macro-f1")) > macro_f1(fresh, 1) + 0.04


def test_a_handful_of_rows_decides_nothing():
    assert best_factors(calibrated(25, 0), "macro-f1") == (1, 1)


def test_chance_alone_seldom_moves_a_factor():
    """With even classes and exact probabilities, the most probable class is already the best rule."""
    moved = 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        p = random.random(2000)
        y = (random.random(2000) < p).astype(int)
        moved += best_factors(Predictions(y, np.ones(2000), np.c_[1 - p, p], y * 0), "macro-f1") != (1, 1)
    assert moved <= 2
