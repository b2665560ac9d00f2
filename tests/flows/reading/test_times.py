from datetime import datetime

import pytest

from ids_pipeline.errors import InputError


@pytest.fixture
def timed(table, write, with_column):
    return lambda *times: write(with_column(table, "Timestamp", lambda place, _: times[place % len(times)]))


@pytest.mark.parametrize(
    "written",
    [
        "2019-07-25 15:04:05",
        "2019-07-25T17:04:05+02:00",
        "2019-07-25T10:04:05.000-0500",
        "2019/7/25 15:04:05Z",
        "25/07/2019 03:04:05 PM",
        "7/25/19 3:04:05 pm",
        "25.07.2019 15:04:05",
        "1564067045",
        "1564067045000",
        "1564067045000000000",
    ],
)
def test_spellings_of_one_time(written, timed, read):
    assert read(timed(written), times=True).rows["__time"][0] == datetime(2019, 7, 25, 15, 4, 5)


def test_one_clear_date_settles_the_others(timed, read):
    times = read(timed("4/9/2019 3:58", "25/07/2019 12:10:00 AM"), times=True).rows["__time"]
    assert times[:2].to_list() == [datetime(2019, 9, 4, 3, 58), datetime(2019, 7, 25, 0, 10)]


def test_cicflowmeter_writes_the_day_first(timed, read):
    times = read(timed("04/07/2017 01:10:00 PM"), times=True, layout="cicflowmeter").rows["__time"]
    assert times[0] == datetime(2017, 7, 4, 13, 10)


def test_a_layout_settles_the_order_and_the_afternoon(timed, read):
    times = read(timed("4/7/2017 8:55", "4/7/2017 1:10"), times=True, layout="cic-ids2017").rows["__time"]
    assert times[:2].to_list() == [datetime(2017, 7, 4, 8, 55), datetime(2017, 7, 4, 13, 10)]


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (["01/02/2024 10:00"], "day or the month first"),
        (["25/02/2024", "02/25/2024"], "mix day-first"),
        (["2024-02-01", "2024-02-31"], "line 3: '2024-02-31' is not a time"),
        (["2024-02-01", ""], "line 3: '' is not a time"),
    ],
)
def test_an_unclear_time_is_refused_only_when_asked_for(times, message, timed, read):
    assert read(timed(*times)).rows.height == 60
    with pytest.raises(InputError, match=message):
        read(timed(*times), times=True)


def test_an_absent_time_is_refused_when_asked_for(table, write, read):
    with pytest.raises(InputError, match="no column of times"):
        read(write(table), times=True)
