"""Selectors made of other selectors."""

from ids_pipeline.search.selection import Choice, Selection, kept, shared
from ids_pipeline.search.settings import FeatureSettings


def intersection(selection: Selection, settings: FeatureSettings) -> Choice:
    return shared([(part.method, selection.choose(part)) for part in settings.of])


def union(selection: Selection, settings: FeatureSettings) -> Choice:
    wanted = {name for part in settings.of for name in kept(selection.choose(part))}
    return {name: None if name in wanted else "no selector of the union chose it" for name in selection.names}
