"""Setting test rows aside, and balancing the rest."""

from typing import TYPE_CHECKING

from ids_pipeline.resources.store import Summary
from ids_pipeline.stages.data import clean, flows, gated, raw
from ids_pipeline.stages.run import Cell
from ids_pipeline.stages.stage import Job, Work, stage

if TYPE_CHECKING:
    import polars as pl

    from ids_pipeline.flows.folds import Folds


@stage(after=[clean], settings=lambda e: [e.split, e.seed, e.promotion.holdout, bool(e.false_alarms)])
def split(cell: Cell) -> Job:
    """The cleaned flows by side: training rows with their fold, test rows, and the promotion holdout."""
    cleaned, experiment = gated(cell), cell.experiment
    schema, test_given = cleaned.columns, bool(experiment.data.test)

    def build(work: Work) -> Summary:
        from ids_pipeline.flows import sides, splitting

        plan = splitting.SplitPlan(
            experiment.split,
            experiment.seed,
            schema.benign,
            test_given,
            experiment.promotion.holdout,
            bool(experiment.false_alarms),
        )
        train = flows(cell, "train", times=experiment.split.method == "time" and not test_given)
        counts = sides.write(train, flows(cell, "test") if test_given else None, schema, plan, work.out)
        work.table("class_counts", counts)
        rows = dict(counts.drop("class").group_by("side", maintain_order=True).sum().rows())
        return {
            "method": "test files" if test_given else experiment.split.method,
            "rows": rows,
            "class_counts": counts.to_dicts(),
            "notes": [] if test_given else _notes(rows, experiment.split.test_share),
        }

    return Job([raw(cell).digest, clean(cell).files["cleaned.json"]], build, ["polars"])


def _notes(rows: dict[str, int], wanted: float) -> list[str]:
    share = rows["test"] / sum(rows.values())
    note = f"Only {share:.0%} of the rows test, because flows that are repeated very often stay in training."
    return [note] if share < 0.75 * wanted else []


def side(cell: Cell, name: str) -> "pl.LazyFrame":
    """The rows of one of `splitting.SIDES`."""
    import polars as pl

    return pl.scan_parquet(split(cell).path / f"{name}.parquet", glob=False)


@stage(after=[split], settings=lambda e: [e.balance, e.seed])
def balanced(cell: Cell) -> Job:
    """The training part of each fold, balanced on its own. Validation parts keep real rows only."""
    schema, experiment = gated(cell).columns, cell.experiment

    def build(work: Work) -> Summary:
        import numpy as np

        from ids_pipeline.flows import balancing
        from ids_pipeline.flows.folds import ALL

        real = balancing.real_folds(side(cell, "train"), schema, experiment.seed)
        made = balancing.balanced(real, experiment.balance, experiment.seed, work.progress)
        made.save(work.out)
        classes = made.header.classes
        added = np.bincount(made.synthetic.y[made.synthetic_for == ALL], minlength=len(classes))
        rows = [
            {"class": name, "real_rows": int(before), "synthetic_rows": int(more)}
            for name, before, more in zip(classes, made.real.class_weight(len(classes)), added, strict=True)
        ]
        work.table("class_balance", rows)
        return {
            "method": experiment.balance.method,
            "distinct_rows": len(made.real),
            "folds": made.header.count,
            "class_balance": rows,
        }

    return Job([split(cell).files["train.parquet"], schema], build, ["imbalanced-learn"])


def folds(cell: Cell) -> "Folds":
    from ids_pipeline.flows.folds import Folds

    return Folds.load(balanced(cell).path)
