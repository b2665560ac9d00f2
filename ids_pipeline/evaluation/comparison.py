"""Comparing a grid's options fairly. An arm is one combination of options, run once per seed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import polars as pl

from ids_pipeline.evaluation.statistics import ALPHA, Estimate, bootstrap, estimate, holm, stability

NOISE = "noise"
_AVERAGED = ("accuracy", "macro_f1", "detection_rate", "false_alarm_rate", "training_seconds", "scoring_seconds")

Row = dict[str, Any]


@dataclass(frozen=True)
class Result:
    """One seed of one arm. Results with the same target and seed have the same folds and test rows."""

    validation_score: float
    metrics: dict[str, float]
    selected: tuple[str, ...]
    features: int
    """How many there were to select from."""
    predictions: pl.LazyFrame
    """`flow`, `label` and `prediction` of each test row."""
    convergence: pl.DataFrame


@dataclass(frozen=True)
class Arm:
    target: str
    name: str
    results: dict[int, Result]
    """By seed."""
    baselines: tuple[str, ...] = ()
    """The names of the arms that it must beat to be worth its cost."""
    added: bool = False
    """Run only as a baseline."""

    @property
    def validation_score(self) -> float:
        return fmean(result.validation_score for result in self.results.values())


def standings(arms: Sequence[Arm], metric: str) -> pl.DataFrame:
    """One row per arm. Each target's arms are ranked by validation score, so test rows choose no winner."""
    rows = [_standing(arm, rank, metric) for group in _ranked(arms) for rank, arm in enumerate(group, 1)]
    return pl.DataFrame(rows, infer_schema_length=None)


def paired_tests(arms: Sequence[Arm], metric: str) -> pl.DataFrame:
    """Each target's leader against its other arms, and each arm against its baselines, with Holm's correction."""
    rows = [_test(arm, other, metric) for group in _ranked(arms) for arm, other in _pairs(group)]
    for row, adjusted in zip(rows, holm([row["p_value"] for row in rows]), strict=True):
        verdict = NOISE if adjusted > ALPHA else "better" if row["difference"] > 0 else "worse"
        row |= {"adjusted_p_value": adjusted, "verdict": verdict}
    return pl.DataFrame(rows)


def mean_convergence(arms: Sequence[Arm]) -> pl.DataFrame:
    """Each arm's curves averaged over its seeds, as far as all of them got."""
    keys, curves = ("stage", "search", "step"), []
    for arm in (arm for group in _ranked(arms) for arm in group):
        steps = pl.concat(result.convergence for result in arm.results.values())
        whole = steps.filter(pl.len().over(keys) >= len(arm.results)).group_by(keys).mean().sort(keys)
        curves.append(whole.select(pl.lit(arm.target).alias("target"), pl.lit(arm.name).alias("arm"), pl.all()))
    return pl.concat(curves)


def sentences(table: pl.DataFrame, tests: pl.DataFrame) -> list[str]:
    """What the comparison shows, target by target."""
    said = [_leader(row, tests) for row in table.filter(rank=1).iter_rows(named=True)]
    if table["seeds"].min() == 1:
        said.append("With one seed, intervals and tests leave out the chance in training. List several in `grid.seed`.")
    return said


def _ranked(arms: Sequence[Arm]) -> list[list[Arm]]:
    """By target, in the grid's order."""
    ordered = sorted(arms, key=lambda arm: -arm.validation_score)
    return [[arm for arm in ordered if arm.target == target] for target in dict.fromkeys(arm.target for arm in arms)]


def _pairs(group: list[Arm]) -> Iterator[tuple[Arm, Arm]]:
    for place, arm in enumerate(group):
        for other in group[place + 1 :]:
            wanted = place == 0 or other.name in arm.baselines or arm.name in other.baselines
            if wanted and arm.results.keys() & other.results.keys():
                yield arm, other


def _estimate(metric: str, arm: Arm, other: Arm | None = None) -> tuple[Estimate, int]:
    """An arm's score, or its lead over another on the seeds that both finished."""
    arms, draws = [arm, other] if other else [arm], []
    for seed in sorted(arm.results.keys() & arms[-1].results.keys()):
        frames = [each.results[seed].predictions.collect() for each in arms]
        scores = bootstrap(frames[0].select("flow", "label"), [frame["prediction"] for frame in frames], metric)
        draws.append(scores[0] - scores[1] if other else scores[0])
    return estimate([each[0] for each in draws], [each[1:].var(ddof=1) for each in draws]), len(draws)


def _standing(arm: Arm, rank: int, metric: str) -> Row:
    (score, seeds), results = _estimate(metric, arm), list(arm.results.values())
    return {
        "target": arm.target,
        "rank": rank,
        "arm": arm.name,
        "baseline": arm.added,
        "seeds": seeds,
        "metric": metric,
        "validation_score": arm.validation_score,
        "test_score": score.mean,
        "low": max(score.interval[0], 0.0),
        "high": min(score.interval[1], 1.0),
        **{name: fmean(result.metrics[name] for result in results) for name in _AVERAGED},
        "features": fmean(len(result.selected) for result in results),
        "stability": stability([result.selected for result in results], results[0].features),
    }


def _test(arm: Arm, other: Arm, metric: str) -> Row:
    lead, seeds = _estimate(metric, arm, other)
    pair = {"target": arm.target, "arm": arm.name, "against": other.name, "seeds": seeds, "difference": lead.mean}
    return pair | {"low": lead.interval[0], "high": lead.interval[1], "p_value": lead.p_value}


def _leader(row: Row, tests: pl.DataFrame) -> str:
    verdicts = tests.filter(target=row["target"], arm=row["arm"])["verdict"].to_list() if tests.height else []
    score = f"{row['metric']} {row['test_score']:.3f} (95% interval {row['low']:.3f} to {row['high']:.3f})"
    if not verdicts:
        return f"On {row['target']}, {row['arm']} scores a test {score}."
    phrases = {
        "better": "it is clearly better than",
        "worse": "it is clearly worse than",
        NOISE: "only noise parts it from",
    }
    found = [f"{phrase} {verdicts.count(verdict)}" for verdict, phrase in phrases.items() if verdict in verdicts]
    return (
        f"On {row['target']}, {row['arm']} leads on validation, with a test {score}. "
        f"On the test rows {', and '.join(found)} of {len(verdicts)} other{'s' * (len(verdicts) > 1)}."
    )
