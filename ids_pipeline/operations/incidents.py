"""Grouping alerts by source, class and time window."""

from datetime import datetime
from typing import Any

import polars as pl

from ids_pipeline.errors import InputError
from ids_pipeline.evaluation.contributions import drivers
from ids_pipeline.flows.deciding.times import read_times
from ids_pipeline.flows.layouts import Layouts
from ids_pipeline.flows.schema import TIME, Role
from ids_pipeline.models.detector import Detector
from ids_pipeline.operations.actions import action_for
from ids_pipeline.operations.scoring import Scored
from ids_pipeline.operations.settings import IncidentSettings

KEY = ("source", "class", "window_start")
SHOWN = 5
"""How many destinations and features an incident names."""
EXPLAINED = 50
"""The largest incidents of a file get drivers of their own; the others get those of their class."""
_FLOWS_AN_INCIDENT, _FLOWS_A_CLASS = 20, 5000


class Grouper:
    """Takes one file batch by batch, and keeps one row and a few flows for each incident."""

    def __init__(self, detector: Detector, layouts: Layouts, settings: IncidentSettings, arrived: datetime) -> None:
        """Flows without a readable time count at `arrived`."""
        self.detector, self.layouts, self.settings, self.arrived = detector, layouts, settings, arrived
        self.layout = layouts.by_name.get(detector.header.data.layout, layouts["generic"])
        self.groups: list[pl.DataFrame] = []
        self.samples: list[pl.DataFrame] = []

    def add(self, scored: Scored) -> None:
        flows, predicted = (frame.filter(scored.predicted["alert"]) for frame in (scored.flows, scored.predicted))
        times = self._times(flows).fill_null(self.arrived)
        alerts = predicted.select(
            pl.col("prediction").alias("class"),
            source=self._role(flows, "source"),
            window_start=times.dt.truncate(f"{self.settings.window_minutes}m"),
            flows=pl.repeat(1, pl.len(), dtype=pl.Int64),
            first_seen=times,
            last_seen=times,
            attack_probability="attack_probability",
            destinations=pl.concat_list(self._role(flows, "destination")),
        )
        self.groups.append(_merged(alerts))
        features = flows.select(column.name for column in self.detector.columns).to_struct()
        self.samples = [_thinned(pl.concat([*self.samples, alerts.select(*KEY, flow=features)]))]

    def incidents(self) -> pl.DataFrame:
        """The largest first."""
        groups = _merged(pl.concat(self.groups)).sort("flows", descending=True, maintain_order=True)
        largest = self.samples[0].join(groups.head(EXPLAINED), KEY, "semi", nulls_equal=True)
        own, of_class = self._drivers(largest, KEY), self._drivers(self.samples[0], ("class",))
        keys = groups.select(KEY).rows()
        actions = {name: action_for(name, self.settings.actions) for (name,) in of_class}
        return groups.with_columns(
            drivers=pl.Series([own.get(key, of_class[key[1:2]]) for key in keys], dtype=pl.List(pl.String)),
            drivers_of=pl.Series(["incident" if key in own else "class" for key in keys], dtype=pl.String),
            action=pl.col("class").replace(actions),
        )

    def _drivers(self, sample: pl.DataFrame, by: tuple[str, ...]) -> dict[tuple[Any, ...], list[str]]:
        background = self.samples[0]["flow"].struct.unnest()
        return {
            key: list(drivers(self.detector, rows["flow"].struct.unnest(), rows["class"][0], background))[:SHOWN]
            for key, rows in sample.partition_by(by, as_dict=True).items()
        }

    def _role(self, flows: pl.DataFrame, role: Role) -> pl.Series:
        """The file may have addresses and times although the training files had none."""
        schema, names = self.detector.header.data, {self.layouts.key(name): name for name in flows.columns}
        for key in self.layouts.keys([schema.roles.get(role, ""), *self.layout.roles.get(role, ())]):
            if key in names:
                return flows[names[key]].cast(pl.String).str.strip_chars().str.slice(0, 100)
        return pl.repeat(None, flows.height, dtype=pl.String, eager=True)

    def _times(self, flows: pl.DataFrame) -> pl.Series:
        written = self._role(flows, "time").to_frame("written").lazy()
        try:
            return read_times(written, "written", self.layout).collect()[TIME]
        except InputError:
            return pl.repeat(None, flows.height, dtype=pl.Datetime("us"), eager=True)


def _merged(groups: pl.DataFrame) -> pl.DataFrame:
    return groups.group_by(KEY, maintain_order=True).agg(
        pl.sum("flows"),
        pl.min("first_seen"),
        pl.max("last_seen", "attack_probability"),
        pl.col("destinations").explode().drop_nulls().unique(maintain_order=True).head(SHOWN),
    )


def _thinned(sample: pl.DataFrame) -> pl.DataFrame:
    place = pl.int_range(pl.len())
    return sample.filter(place.over(KEY) < _FLOWS_AN_INCIDENT).filter(place.over("class") < _FLOWS_A_CLASS)
