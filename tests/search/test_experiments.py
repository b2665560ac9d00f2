import pytest

from ids_pipeline.config.cells import cells
from ids_pipeline.config.files import find, load, read
from ids_pipeline.errors import InputError
from ids_pipeline.stages.data import raw
from ids_pipeline.stages.model import model
from ids_pipeline.stages.searching import require

CELLS = {"optuna-xgboost": 2, "harmony-bayes-deep": 3, "chio-tree": 24, "ensemble-tuning": 32, "ga-pso-forest": 20}


@pytest.mark.parametrize("name", CELLS)
def test_each_paper_is_a_valid_grid(home, name):
    experiments = [experiment for _, experiment in cells(load(home, name))]
    for experiment in experiments:
        require(experiment)
    assert len({experiment.model_dump_json() for experiment in experiments}) == CELLS[name]


@pytest.mark.parametrize("name", CELLS)
def test_without_its_data_a_paper_says_where_to_get_it(home, make_run, name):
    with pytest.raises(InputError, match=r"Download it from|ids-pipeline fetch"):
        raw(make_run(home, name, **read(find(home, name))).cells[0])


@pytest.mark.slow
@pytest.mark.parametrize("name", CELLS)
def test_every_cell_of_a_paper_trains_on_other_data(home, make_run, flows_file, name):
    settings = read(find(home, name))
    settings["data"] |= {"files": flows_file, "layout": None}
    scores = [model(cell).summary["validation_score"] for cell in make_run(home, name, **settings).cells]
    assert min(scores) > 0.3 and max(scores) > 0.8
