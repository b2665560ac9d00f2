"""Which labels are the same class, which are no class at all, and which are benign."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence

from ids_pipeline.errors import InputError, suggestion
from ids_pipeline.flows.layouts import Layout

MANGLED_DASH = "\u00ef\u00bf\u00bd"
"""What is left of a Windows dash after two wrong decodings, as in copies of CIC-IDS2017."""


def class_key(label: str) -> str:
    """What labels have in common that differ only in case, padding, dash or a final full stop."""
    text = unicodedata.normalize("NFKC", tidy(label).replace(MANGLED_DASH, "")).casefold()
    if re.fullmatch(r"-?\d+", text):
        return text
    return re.sub("[\\s_\\-\u2010-\u2015\u2212\x96\ufffd]+", "", text).rstrip(".")


def tidy(label: str) -> str:
    """A label without padding, and 1.0 as `1`."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", " ".join(label.replace("\0", " ").split()))


UNLABELLED = {
    class_key(word)
    for word in (
        *("", "?", "No Label", "NeedManualLabel", "Unknown", "Unlabelled", "Unlabeled"),
        *("NaN", "NA", "N/A", "#N/A", "null", "(empty)"),
    )
}


def spellings(rows: Mapping[str, int], settled: Iterable[str] = ()) -> dict[str, str]:
    """Each class's spelling, by its key: the settled one, else that of the most rows."""
    rarest_first = sorted(rows, key=lambda name: (-rows[name], name), reverse=True)
    return {class_key(name): name for name in (*rarest_first, *settled)}


def benign_among(classes: Collection[str], given: Sequence[str], layout: Layout) -> tuple[str, ...]:
    keys = {class_key(name): name for name in classes}
    for name in given:
        if class_key(name) not in keys:
            raise InputError(f"No row has the benign class {name!r}. {suggestion(name, classes)}")
    wanted = set(map(class_key, given or layout.benign))
    if not given and any(key.lstrip("-").isdigit() for key in keys if key not in ("0", "1")):
        wanted.discard("0")  # Among numbered classes, 0 may be any of them.
    return tuple(name for key, name in keys.items() if key in wanted)
