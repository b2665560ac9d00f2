import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ids_pipeline.errors import InputError, PipelineError
from ids_pipeline.resources.store import Store


def build(out, scratch):
    (out / "rows").write_text("abc")
    return {"rows": 3}


def test_an_artifact_is_built_once_even_when_asked_for_twice_at_once(tmp_path):
    def slowly(out, scratch):
        time.sleep(0.1)
        return build(out, scratch)

    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda _: Store(tmp_path).ensure("kind", "1", slowly), range(2)))
    assert sorted(result.computed for result in results) == [False, True]
    assert results[0].digest == results[1].digest


def same_size_and_time(path):
    before = path.stat()
    path.write_text("abd")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: same_size_and_time(folder / "rows"),
        lambda folder: (folder / "rows").unlink(),
        lambda folder: (folder / "manifest.json").write_bytes(b"\0\xff"),
        lambda folder: (folder / "manifest.json").write_text(
            (folder / "manifest.json").read_text().replace(": 3", ": 4")
        ),
    ],
)
def test_a_damaged_artifact_is_rebuilt(tmp_path, damage):
    store = Store(tmp_path)
    folder = store.ensure("kind", "1", build).path
    time.sleep(0.05)
    assert not store.ensure("kind", "1", build).computed
    damage(folder)
    assert store.ensure("kind", "1", build).computed
    assert (folder / "rows").read_text() == "abc"


def test_a_failed_build_leaves_only_its_scratch_folder(tmp_path):
    def interrupted(out, scratch):
        (scratch / "journal").write_text("one trial")
        build(out, scratch)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Store(tmp_path).ensure("kind", "1", interrupted)
    assert not list((tmp_path / "kind").iterdir())
    resumed = Store(tmp_path).ensure("kind", "1", lambda out, scratch: {"found": (scratch / "journal").read_text()})
    assert resumed.summary == {"found": "one trial"}


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "FORMAT").write_text("99\n")
    with pytest.raises(InputError, match="Upgrade"):
        Store(tmp_path)


def test_nothing_is_collected_during_a_run(tmp_path):
    with (
        Store(tmp_path).in_use("weekly"),
        pytest.raises(PipelineError, match="weekly is running"),
        Store(tmp_path).idle(),
    ):
        pass
