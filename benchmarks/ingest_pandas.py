"""The baselines of ingest.py: clean IoTID20's columns with pandas, run the gate's checks, write Data Docs.

`rows` has Great Expectations check the flows, as is usual. `profile` has it check a summary, as the gate does.
Usage: ingest_pandas.py rows|profile FLOWS.csv FOLDER
"""

import sys

import great_expectations as gx
import great_expectations.expectations as expect
import numpy as np
import pandas as pd

DROPPED = ["Flow_ID", "Src_IP", "Src_Port", "Dst_IP", "Timestamp", "Label", "Sub_Cat"]
LABEL, BENIGN = "Cat", "Normal"
LARGEST = float(np.finfo(np.float32).max)


def cleaned(path):
    """The flows, and each feature's share of infinite values."""
    flows = pd.read_csv(path).drop(columns=DROPPED).dropna(subset=LABEL)
    invalid = {}
    for name in flows.columns.drop(LABEL):
        infinite = flows[name].abs() > LARGEST
        if infinite.any():
            flows[name] = flows[name].mask(infinite)
        if flows[name].min() == flows[name].max():
            del flows[name]
        else:
            invalid[name] = infinite.mean()
    return flows, pd.Series(invalid)


def on_rows(flows, invalid):
    checks = [
        expect.ExpectTableRowCountToBeBetween(min_value=10),
        expect.ExpectTableColumnsToMatchSet(column_set=[*invalid.index, LABEL]),
        expect.ExpectColumnUniqueValueCountToBeBetween(column=LABEL, min_value=2, max_value=100),
        expect.ExpectColumnDistinctValuesToContainSet(column=LABEL, value_set=[BENIGN]),
        expect.ExpectColumnMaxToBeBetween(column="Dst_Port", max_value=65535),
    ]
    for name in invalid.index:
        checks.append(expect.ExpectColumnValuesToNotBeNull(column=name, mostly=0.05))
        checks.append(expect.ExpectColumnValuesToBeBetween(column=name, min_value=-1, max_value=LARGEST))
    return flows, checks


def on_profile(flows, invalid):
    profile = pd.DataFrame(
        {"missing": flows[name].isna().mean(), "invalid": share, "low": flows[name].min(), "high": flows[name].max()}
        for name, share in invalid.items()
    ).assign(classes=flows[LABEL].nunique(), benign=(flows[LABEL] == BENIGN).sum(), port=flows["Dst_Port"].max())
    ranges = {
        "missing": (0, 0.95),
        "invalid": (0, 0.9),
        "low": (-1, LARGEST),
        "high": (-1, LARGEST),
        "classes": (2, 100),
        "benign": (1, None),
        "port": (0, 65535),
    }
    between = expect.ExpectColumnValuesToBeBetween
    return profile, [between(column=name, min_value=low, max_value=high) for name, (low, high) in ranges.items()]


def validate(table, checks, folder):
    context = gx.get_context(mode="file", project_root_dir=folder)
    batch = (
        context.data_sources.add_pandas("flows")
        .add_dataframe_asset("flows")
        .add_batch_definition_whole_dataframe("all")
    )
    suite = context.suites.add(gx.ExpectationSuite("gate", expectations=checks))
    validation = context.validation_definitions.add(gx.ValidationDefinition(name="gate", data=batch, suite=suite))
    result = validation.run(batch_parameters={"dataframe": table})
    context.build_data_docs()
    return result.success


if __name__ == "__main__":
    way, path, folder = sys.argv[1:]
    table, checks = {"rows": on_rows, "profile": on_profile}[way](*cleaned(path))
    sys.exit(0 if validate(table, checks, folder) else "The flows failed the checks.")
