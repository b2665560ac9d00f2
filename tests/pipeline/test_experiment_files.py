import pytest

from ids_pipeline.atomic import write_text
from ids_pipeline.config.cells import cells
from ids_pipeline.config.files import experiment_files, load, write_sealed
from ids_pipeline.errors import InputError
from ids_pipeline.home import DEFAULTS, Home


def loaded(home, text):
    write_text(home.experiments / "mine.yaml", text)
    return load(home, "mine")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("data: a.csv\ntunr: tpe", r"mine\.yaml.*'tunr'.*Did you mean 'tuner'"),
        ("data: a.csv\nmodel: xgbost", r"mine\.yaml: model\.family.*Did you mean 'xgboost'"),
        ("data: {files: a.csv, lable: x}", r"mine\.yaml: data: .*'lable'.*Did you mean 'label'"),
        ("data: a.csv\ngrid: {balance: [smot]}", r"grid\.balance.*Did you mean 'smote'"),
        ("data: a.csv\nseed: 1\nseed: 2", r"(?s)'seed' is repeated.*line 3"),
        ("data: [a.csv", r"(?s)not valid YAML.*line 1"),
        ("data: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("data: a.csv\nbudget: -1", r"budget\.seconds.*greater than 0"),
        ("", "must hold keys and values"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_fix(home, text, message):
    with pytest.raises(InputError, match=message):
        loaded(home, text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_load(home, encoding):
    home.experiments.mkdir(parents=True)
    (home.experiments / "mine.yml").write_text("data: café.csv\r\nseed: 3\r\n", encoding=encoding)
    assert load(home, "mine").data.files == ("café.csv",)


@pytest.mark.parametrize("name", ["../outside", "a/b", "", ".hidden", "a b"])
def test_a_name_cannot_leave_the_home(home, name):
    with pytest.raises(InputError, match="cannot name an experiment"):
        write_sealed(home, name, {"data": "a.csv"})


def test_an_edited_file_is_never_overwritten(home):
    write_sealed(home, "mine", {"data": "a.csv"})
    path = write_sealed(home, "mine", {"data": "b.csv"})
    edited = path.read_text() + "# my note\n"
    path.write_text(edited)
    write_sealed(home, "mine", {"data": "b.csv"})
    with pytest.raises(InputError, match="edited by hand"):
        write_sealed(home, "mine", {"data": "c.csv"})
    assert path.read_text() == edited


def test_a_grid_crosses_its_axes(home):
    grid = "{target: [binary, category], balance: {full: {max_rows: null}, plain: none}, seed: [1, 2]}"
    crossed = cells(loaded(home, f"data: a.csv\ngrid: {grid}"))
    assert len(crossed) == 8
    names, last = crossed[-1]
    assert names == {"target": "category", "balance": "plain", "seed": "2"}
    assert (last.data.target, last.balance.method, last.seed) == ("category", "none", 2)


@pytest.mark.parametrize("name", experiment_files(Home(DEFAULTS)))
def test_shipped_experiments_are_valid_and_described(home, name):
    assert load(home, name).description
