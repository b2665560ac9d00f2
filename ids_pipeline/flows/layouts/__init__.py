"""Data sets' columns, roles and labels, as data: one YAML file each."""

from ids_pipeline.flows.layouts.catalogue import Layouts, load_layouts
from ids_pipeline.flows.layouts.layout import Download, Layout, Target, fold

__all__ = ["Download", "Layout", "Layouts", "Target", "fold", "load_layouts"]
