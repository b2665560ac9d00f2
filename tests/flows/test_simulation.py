from ipaddress import ip_address

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sklearn.metrics import f1_score
from xgboost import XGBClassifier

from ids_pipeline.errors import InputError
from ids_pipeline.flows.simulation import simulate
from ids_pipeline.flows.simulation.meter import RATES
from ids_pipeline.flows.simulation.network import BATCH_ROWS

ROWS = BATCH_ROWS + 500


def simulated(path, rows, seed=0):
    simulate(rows, path, seed)
    return (
        pl.read_parquet(path)
        if path.suffix == ".parquet"
        else pl.read_csv(path, schema_overrides=dict.fromkeys(RATES, pl.Float64))
    )


def times(flows):
    return flows["Timestamp"].str.to_datetime("%d/%m/%Y %I:%M:%S %p")


@pytest.fixture(scope="module")
def flows(tmp_path_factory):
    return simulated(tmp_path_factory.mktemp("simulation") / "flows.csv", ROWS)


def test_columns_and_class_names_are_those_of_iotid20(flows, real_data):
    real = pl.read_csv(real_data / "iotid20" / "iotid20_first24_raw.tsv", separator="\t", infer_schema=False)
    assert flows.columns == real.columns
    assert set(real[:, -3:].rows()) <= set(flows[:, -3:].rows())


def test_three_targets_with_a_rare_class(flows):
    assert flows.shape == (ROWS, 86)
    assert flows.select(pl.col("Label", "Cat", "Sub_Cat").n_unique()).row(0) == (2, 5, 9)
    assert flows["Sub_Cat"].value_counts()["count"].min() < 0.02 * ROWS


def test_repeats_constants_and_infinities(flows):
    assert 0.85 * ROWS < flows.n_unique() < 0.95 * ROWS
    assert sum(column.n_unique() == 1 for column in flows) == 10
    instant = flows["Flow_Duration"] == 0
    assert instant.any()
    assert flows["Flow_Byts/s"].is_infinite().equals(instant)


def test_columns_agree_with_one_another(flows):
    lasting = flows.filter(pl.col("Flow_Duration") > 0)
    packets = lasting["Tot_Fwd_Pkts"] + lasting["Tot_Bwd_Pkts"]
    payload = lasting["TotLen_Fwd_Pkts"] + lasting["TotLen_Bwd_Pkts"]
    assert np.allclose(lasting["Pkt_Len_Mean"], payload / packets, atol=1e-3)
    assert np.allclose(lasting["Flow_IAT_Mean"], lasting["Flow_Duration"] / (packets - 1), atol=1e-3)
    assert np.allclose(lasting["Flow_Byts/s"], payload * 1e6 / lasting["Flow_Duration"], atol=1e-3)
    assert (flows["Bwd_IAT_Tot"] <= flows["Flow_Duration"]).all()
    assert flows["Bwd_Pkt_Len_Mean"].is_between(flows["Bwd_Pkt_Len_Min"], flows["Bwd_Pkt_Len_Max"]).all()
    assert flows.filter(Protocol=17)["ACK_Flag_Cnt"].sum() == 0


def test_attacks_come_from_a_few_unroutable_addresses(flows):
    assert not any(ip_address(host).is_global for host in {*flows["Src_IP"], *flows["Dst_IP"]})
    assert flows.filter(Label="Anomaly")["Src_IP"].n_unique() == 5


def test_classes_overlap(flows):
    distinct = flows.unique(maintain_order=True)
    features = distinct[:, 4:-3].drop("Timestamp", "Flow_Byts/s", "Flow_Pkts/s").to_numpy()
    classes = distinct["Cat"].rank("dense").to_numpy() - 1
    model = XGBClassifier(n_estimators=15, max_bin=32, n_jobs=1).fit(features[:5000], classes[:5000])
    assert 0.8 < f1_score(classes[5000:], model.predict(features[5000:]), average="macro") < 0.96


def test_later_seeds_are_later_weeks_whose_days_cannot_be_months(flows, tmp_path):
    weeks = [flows, *(simulated(tmp_path / "week.csv", 50, seed) for seed in (1, 2, 3, 11, 100_000))]
    clock = times(pl.concat(week.select("Timestamp") for week in weeks))
    assert clock.is_sorted()
    assert clock.dt.day().min() > 12
    assert not weeks[1]["Flow_Duration"].equals(weeks[2]["Flow_Duration"])


@pytest.mark.parametrize("name", ["flows.csv.gz", "flows.parquet"])
def test_every_format_holds_the_same_flows(flows, tmp_path, name):
    assert_frame_equal(simulated(tmp_path / name, ROWS), flows)


@pytest.mark.parametrize("extension", [".csv", ".csv.gz", ".parquet"])
def test_a_seed_gives_the_same_bytes(tmp_path, extension):
    first, second = tmp_path / f"first{extension}", tmp_path / "new" / f"second{extension}"
    simulate(300, first, seed=4)
    simulate(300, second, seed=4)
    assert first.read_bytes() == second.read_bytes()


def test_progress_reaches_one_and_infinity_is_spelled_out(tmp_path):
    shares = []
    simulate(ROWS, tmp_path / "flows.csv", progress=shares.append)
    assert shares == [BATCH_ROWS / ROWS, 1]
    assert ",Infinity,Infinity," in (tmp_path / "flows.csv").read_text()


def test_an_interruption_leaves_the_old_file(tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    output = tmp_path / "flows.csv"
    output.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        simulate(10, output, progress=interrupt)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("rows", "name", "seed", "advice"),
    [
        (9, "a.xlsx", 0, "parquet"),
        (0, "a.csv", 0, "at least 1"),
        (9, "a.csv", -1, "from 0"),
        (9, "d.csv", 0, "another"),
    ],
)
def test_bad_requests_say_what_to_do(tmp_path, rows, name, seed, advice):
    (tmp_path / "d.csv").mkdir()
    with pytest.raises(InputError, match=advice):
        simulate(rows, tmp_path / name, seed)
