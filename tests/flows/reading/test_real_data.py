import gzip
import hashlib

import polars as pl
import pytest

from ids_pipeline.flows.batches import read_batches
from ids_pipeline.flows.files import locate
from ids_pipeline.flows.inspection import describe
from ids_pipeline.flows.settings import DataSettings

ENDS = "Flow_ID,Src_IP,Src_Port,Dst_IP,Timestamp"
# Files: layout, rows, classes, benign rows, features, and the dropped columns other than constants.
DATA_SETS = {
    "nsl-kdd/KDDTrain+.txt.gz": ("nsl-kdd", 125_973, 5, 67_343, 40, "difficulty"),
    "nsl-kdd/KDDTest+.txt.gz": ("nsl-kdd", 22_544, 5, 9_711, 40, "difficulty"),
    "nsl-kdd/KDDTest+.arff.gz": ("nsl-kdd", 22_544, 2, 9_711, 40, ""),
    "unsw-nb15/*.zip": ("unsw-nb15", 82_332, 10, 37_000, 42, "id,label"),
    "unsw-nb15/*.gz": ("unsw-nb15-raw", 3_400, 6, 3_283, 42, "srcip,sport,dstip,Stime,Ltime,Label"),
    "iotid20/*.tsv": ("iotid20", 24, 4, 1, 62, f"{ENDS},Label,Sub_Cat"),
    "iotid20/*.csv": ("iotid20", 6_252, 2, 361, 26, ENDS),
    "ton-iot": ("ton-iot", 211_043, 10, 50_000, 39, "src_ip,src_port,dst_ip,label,is_ddos"),
    "rt-iot2022": ("rt-iot2022", 123_117, 12, 12_507, 81, "Unnamed: 0,id.orig_p"),
    "nf-ton-iot-v2/*.gz": (
        *("netflow-v2", 10_000, 10, 3_555, 39),
        "IPV4_SRC_ADDR,L4_SRC_PORT,IPV4_DST_ADDR,DNS_QUERY_ID,Label",
    ),
    "nf-ton-iot-v2/*.parquet": ("netflow-v2", 50_822, 10, 18_299, 39, "L4_SRC_PORT,DNS_QUERY_ID,Label"),
    "iot-23": ("iot-23", 23_145, 4, 1_923, 13, "ts,uid,id.orig_h,id.orig_p,id.resp_h,tunnel_parents,label"),
    "cic-ids2017": ("cic-ids2017", 9_998, 1, 9_998, 67, "Fwd Header Length.1"),
    "cic-ids2017-improved": (
        *("cic-ids2017-improved", 43_419, 16, 5_000, 81),
        f"id,{ENDS.replace('_', ' ')},Attempted Category",
    ),
    "cse-cic-ids2018": ("cse-cic-ids2018", 2_073, 2, 1_462, 68, ""),
}


@pytest.mark.parametrize("files", DATA_SETS)
def test_data_set(files, real_data, layouts):
    found = describe(locate([files], real_data, layouts), DataSettings(files=files), layouts, lambda *_: None)
    assert found["rejected_rows"] == 0
    assert DATA_SETS[files] == (
        found["layout"],
        found["rows"],
        len(found["classes"]),
        sum(found["classes"][name] for name in found["benign"]),
        len(found["features"]),
        ",".join(name for name, reason in found["dropped"].items() if reason != "constant"),
    )


@pytest.mark.parametrize("other", ["iotid20/*.tsv", "cic-ids2017-improved/Botnet*", "cic-ids2017"])
def test_cicflowmeter_spellings_are_one_schema(other, real_data, layouts, read):
    trained = read(*locate(["cse-cic-ids2018"], real_data, layouts), drop="Protocol").schema
    (path,) = locate([other], real_data, layouts)
    rows = pl.concat(read_batches(path, trained.features + trained.constants, layouts))
    assert set(rows["__status"]) == {"ok"}
    assert (rows["Fwd Pkt Len Max"] <= rows["TotLen Fwd Pkts"]).all()


def test_pinned_checksums_are_those_of_the_published_files(real_data, layouts):
    for name, download in layouts["nsl-kdd"].downloads.items():
        content = gzip.decompress((real_data / "nsl-kdd" / f"{name}.gz").read_bytes())
        assert hashlib.sha256(content).hexdigest() == download.sha256
