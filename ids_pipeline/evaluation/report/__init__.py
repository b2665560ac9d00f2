"""One experiment as a page that needs nothing else, with its figures and tables as files beside it."""

import base64
from collections.abc import Callable
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ids_pipeline.evaluation import exports
from ids_pipeline.evaluation.report import alarms, canvas, making, results, scrutiny, verdict
from ids_pipeline.evaluation.report.blocks import Plot, Section, Table
from ids_pipeline.evaluation.report.material import Material

SECTIONS = (
    verdict.verdict,
    results.metrics,
    results.classes,
    alarms.alarms,
    results.drivers,
    scrutiny.audit,
    scrutiny.inflation,
    scrutiny.comparison,
    making.data,
    making.balance,
    making.features,
    making.screening,
    making.tuning,
    making.reproduce,
)


def write_report(material: Material, folder: Path, progress: Callable[[float], None]) -> None:
    """`report.html`, `figures/` and `tables/`. A section with nothing to show is left out."""
    sections = []
    with canvas.style():
        for done, compose in enumerate(SECTIONS, 1):
            section = Section(compose.__name__, compose.__doc__ or "", list(compose(material)))
            _save_parts(section, folder, material.marks)
            sections += [section] if section.blocks else []
            progress(done / len(SECTIONS))
    (folder / "report.html").write_text(_page(material, sections, folder), encoding="utf-8")


def _save_parts(section: Section, folder: Path, marks: list[str]) -> None:
    for block in section.blocks:
        if isinstance(block, Plot):
            canvas.save(block.figure, folder / "figures", block.name, marks)
        elif isinstance(block, Table):
            exports.export(block.rows, folder / "tables", block.name, marks)


def _page(material: Material, sections: list[Section], folder: Path) -> str:
    def embedded(plot: Plot) -> str:
        return base64.b64encode((folder / "figures" / f"{plot.name}.svg").read_bytes()).decode()

    pages = Environment(
        loader=PackageLoader(__name__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    pages.filters |= {"shown": exports.shown, "embedded": embedded, "kind": lambda block: type(block).__name__}
    return pages.get_template("page.html.j2").render(material=material, sections=sections)
