"""One pass over one experiment: its cells, and what has been resolved so far."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ids_pipeline.config.cells import cells, varied
from ids_pipeline.config.experiment import Experiment
from ids_pipeline.flows.layouts import Layouts, load_layouts
from ids_pipeline.home import Home
from ids_pipeline.resources.gate import GateRunner
from ids_pipeline.resources.store import Artifact, Store
from ids_pipeline.stages.stage import Stage

if TYPE_CHECKING:
    from ids_pipeline.resources.cluster.connection import Cluster

Progress = Callable[[str], AbstractContextManager[Callable[[float], None]]]
"""Opens a progress bar with a title, and yields the function that moves it."""


@contextmanager
def silent(title: str) -> Iterator[Callable[[float], None]]:
    yield lambda share: None


@dataclass
class Run:
    home: Home
    name: str
    experiment: Experiment
    stages: tuple[Stage, ...]
    """Those that apply to the experiment, in order."""
    unattended: bool = False
    """Started by a schedule or a sensor, not by a person."""
    progress: Progress = silent
    gate: GateRunner = field(default_factory=GateRunner)
    used: set[Path] = field(default_factory=set)
    """The folders of all artifacts that it has found or built."""
    built: int = 0

    @cached_property
    def store(self) -> Store:
        return Store(self.home.store)

    @cached_property
    def layouts(self) -> Layouts:
        return load_layouts(self.home.layouts)

    @cached_property
    def threads(self) -> int:
        from joblib import cpu_count

        return min(self.experiment.compute.threads or cpu_count(), cpu_count())

    @cached_property
    def cluster(self) -> "Cluster":
        from ids_pipeline.resources.cluster.connection import Cluster

        assert self.experiment.compute.scheduler
        return Cluster(self.experiment.compute.scheduler)

    @cached_property
    def cells(self) -> list["Cell"]:
        return [Cell(self, settings, options) for options, settings in cells(self.experiment)]

    @cached_property
    def whole(self) -> "Cell":
        """What stages that span all cells run on."""
        return Cell(self, self.experiment)

    def finished(self, stage: Stage) -> list[tuple["Cell", Artifact]]:
        """The cells that get through `stage`. A failed cell keeps its error; if all fail, the first is raised."""
        done = [(cell, artifact) for cell in self.cells if (artifact := cell.attempt(stage))]
        if not done:
            raise self.cells[0].errors[stage]
        return done

    def note(self, artifact: Artifact) -> Artifact:
        self.used.add(artifact.path)
        self.built += artifact.computed
        return artifact


@dataclass(eq=False)
class Cell:
    run: Run
    experiment: Experiment
    """With the cell's options in place."""
    options: dict[str, str] = field(default_factory=dict)
    artifacts: dict[Stage, Artifact] = field(default_factory=dict)
    errors: dict[Stage, Exception] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return ", ".join(f"{axis}={name}" for axis, name in self.options.items())

    def variant(self, **sections: Any) -> "Cell":
        """A cell with some settings changed, such as a baseline. Its results are not published."""
        return Cell(self.run, varied(self.experiment, **sections), self.options)

    def attempt(self, stage: Stage) -> Artifact | None:
        try:
            return stage(self)
        except Exception:
            return None

    def remembered(self, stage: Stage, resolve: Callable[[], Artifact]) -> Artifact:
        if stage in self.errors:
            raise self.errors[stage]
        if stage not in self.artifacts:
            try:
                self.artifacts[stage] = resolve()
            except Exception as error:
                self.errors[stage] = error
                raise
        return self.artifacts[stage]
