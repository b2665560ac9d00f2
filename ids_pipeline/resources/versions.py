"""One immutable version of a detector, with all that judging, watching and exporting it needs."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from ids_pipeline.errors import InputError
from ids_pipeline.flows.schema import Frozen
from ids_pipeline.operations.settings import DriftSettings
from ids_pipeline.resources.digests import FileDigests

if TYPE_CHECKING:
    import polars as pl

    from ids_pipeline.models.detector import Detector
    from ids_pipeline.operations.profile import Profile
    from ids_pipeline.operations.promotion import Contender

HELD_OUT_ROWS = 2000
PROFILE_ROWS = 20_000


class Card(Frozen):
    run_id: str
    created_at: datetime
    model: str
    data: str
    """The hash of the training files and labelling rules."""
    files: dict[str, str]
    """The hash of each of the detector's files."""
    metrics: dict[str, Any]
    drift: DriftSettings


@dataclass(frozen=True)
class Version:
    path: Path

    @property
    def number(self) -> int:
        return int(self.path.name)

    @cached_property
    def card(self) -> Card:
        try:
            return Card.model_validate_json((self.path / "version.json").read_bytes())
        except (OSError, ValidationError) as error:
            raise self._damaged("version.json") from error

    @property
    def metrics(self) -> dict[str, Any]:
        return self.card.metrics

    def load(self) -> "Detector":
        from ids_pipeline.models.detector import Detector

        self.verify()
        return Detector.load(self.path / "detector")

    def verify(self) -> None:
        for name, digest in self.card.files.items():
            if not (self.path / name).is_file() or FileDigests.read(self.path / name) != digest:
                raise self._damaged(name)

    def profile(self) -> "Profile":
        from ids_pipeline.operations.profile import Profile

        return Profile.model_validate_json((self.path / "profile.json").read_bytes())

    def contender(self) -> "Contender":
        import numpy as np
        import polars as pl

        from ids_pipeline.operations.promotion import Contender

        holdout = pl.read_parquet(self.path / "promotion.parquet", glob=False)
        return Contender(self.load(), holdout, np.load(self.path / "trained.npy"))

    def _damaged(self, name: str) -> InputError:
        return InputError(
            f"Version {self.number} in {self.path.parent} is damaged: {name} is missing or changed. "
            "Restore it from a backup, or delete its folder and `promote` another version."
        )


def write_version(folder: Path, card: Card, detector: "Detector", sides: dict[str, "pl.LazyFrame"]) -> None:
    """Fill a folder that already holds the detector."""
    import numpy as np
    import polars as pl

    from ids_pipeline.flows.schema import LABEL, ROW_HASH
    from ids_pipeline.operations.profile import Profile

    schema = detector.header.data
    columns = pl.selectors.by_name(ROW_HASH, LABEL, *(column.name for column in schema.features + schema.constants))
    trained = pl.concat([sides[name].select(ROW_HASH) for name in ("train", "calibration")]).collect()
    np.save(folder / "trained.npy", np.unique(trained[ROW_HASH].to_numpy()))
    holdout = sides["holdout"].select(columns).unique([ROW_HASH, LABEL], maintain_order=True)
    holdout.collect().write_parquet(folder / "promotion.parquet")
    _sample(sides["test"].select(columns), HELD_OUT_ROWS).write_parquet(folder / "held_out.parquet")
    profile = Profile.of(detector, _sample(sides["train"].select(columns), PROFILE_ROWS))
    (folder / "profile.json").write_text(profile.model_dump_json(), encoding="utf-8")
    (folder / "version.json").write_text(card.model_dump_json(indent=2), encoding="utf-8")


def _sample(rows: "pl.LazyFrame", size: int) -> "pl.DataFrame":
    import numpy as np
    import polars as pl

    total = rows.select(pl.len()).collect().item()
    chosen = pl.Series(np.random.default_rng(0).choice(total, min(size, total), replace=False), dtype=pl.UInt32)
    numbered = rows.with_row_index("__place").filter(pl.col("__place").is_in(chosen.implode()))
    return numbered.drop("__place").collect(engine="streaming")
