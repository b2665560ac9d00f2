import pytest

from ids_pipeline.errors import InputError
from ids_pipeline.flows.files import locate


def test_files_folders_and_globs_are_sorted_and_found_once(write, layouts, tmp_path):
    wanted = [write("", name) for name in ("a [1].csv", "d/b.csv", "d/e/c", "x1.csv")]
    for name in (".hidden", "b.csv.part", "~$b.csv", "README.md", ".git/config", "__MACOSX/b.csv"):
        write("", f"d/{name}")
    assert locate(["x*.csv", "d", "d/*", "a [1].csv", tmp_path / "d/../x1.csv"], tmp_path, layouts) == wanted


@pytest.mark.parametrize(
    ("pattern", "layout", "advice"),
    [
        ("data/nsl-kdd/KDDTrain+.txt", None, "ids-pipeline fetch nsl-kdd"),
        ("UNSW_NB15_training-set.csv", None, r"research\.unsw\.edu\.au.*expects it at"),
        ("data/iotid20/*.csv", None, "iot-network-intrusion-dataset"),
        ("mine.csv", "cic-ids2017", "Fill in the form"),
        ("mine.csv", None, r"No file matches .*mine\.csv\. Give a file"),
        (".", None, "holds no flow files"),
    ],
)
def test_a_missing_file_says_where_to_get_it(pattern, layout, advice, layouts, tmp_path):
    with pytest.raises(InputError, match=advice):
        locate([pattern], tmp_path, layouts, layout)
