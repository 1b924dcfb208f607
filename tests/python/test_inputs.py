"""Every kind of input must give the model and the predictions that the file gives."""

import datetime
import decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import priorfit
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from program import EXAMPLES, predict

TRAIN, TEST = EXAMPLES / "train.csv", EXAMPLES / "test.csv"


def typed(path):
    frame = pd.read_csv(path, parse_dates=["joined"]).astype({"age": "Int64", "region": object})
    backwards = pd.CategoricalDtype(["plus", "unused", "family", "basic"])
    return frame.astype({"plan": backwards}).assign(autopay=frame["autopay"] == "yes")


def chunked(path):
    table = pa.Table.from_pandas(typed(path))
    return pa.concat_tables([table.slice(0, 77), table.slice(77)])


READERS = {
    "pandas": pd.read_csv,
    "pandas, typed": typed,
    "pandas, arrow-backed": lambda path: pd.read_csv(
        path, engine="pyarrow", dtype_backend="pyarrow"
    ),
    "polars": lambda path: pl.read_csv(path, try_parse_dates=True).cast({"plan": pl.Categorical}),
    "pyarrow": chunked,
    "dict of columns": lambda path: typed(path).to_dict("list"),
}


def without_target(data):
    if isinstance(data, dict):
        return {name: values for name, values in data.items() if name != "cancelled"}
    return (
        data.drop(columns="cancelled") if isinstance(data, pd.DataFrame) else data.drop("cancelled")
    )


@pytest.fixture(scope="module")
def expected(model):
    return predict(model, TEST).iloc[:, 1:].to_numpy()


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
def test_a_frame_equals_the_file(read, model, expected):
    train = read(TRAIN)
    fitted = priorfit.Classifier(k=3).fit(without_target(train), train["cancelled"])
    assert np.array_equal(fitted.predict_proba(read(TEST)), expected)
    assert np.array_equal(priorfit.load(model).predict_proba(read(TEST)), expected)
    fitted.save("python.pfit")
    assert predict("python.pfit", TEST).equals(predict(model, TEST))


def test_one_row_by_every_route(model, expected):
    loaded = priorfit.load(model)
    frame = typed(TEST).drop(columns="cancelled")
    for row in range(12):
        one = frame.iloc[[row]]
        record = one.to_dict("records")[0]
        for data in (
            one,
            one[one.columns[::-1]],
            one.to_numpy(),
            record,
            [record],
            pl.from_pandas(one),
        ):
            assert np.array_equal(loaded.predict_proba(data), expected[[row]])
    assert np.array_equal(loaded.predict_proba(frame.to_numpy()), expected)
    assert np.array_equal(loaded.predict_proba(frame.to_dict("records")), expected)
    assert loaded.predict(frame.head(0)).shape == (0,)


def test_columns_are_never_matched_by_position(model):
    frame = typed(TEST).rename(columns={"plan": "tier"})
    for data in (frame, frame.head(1), frame.to_dict("records")[0]):
        with pytest.raises(priorfit.InputError, match="X has no column 'plan'"):
            priorfit.load(model).predict(data)


def test_an_unreadable_value_warns_in_a_row_as_in_a_batch(model):
    record = typed(TEST).to_dict("records")[0]
    with pytest.warns(UserWarning, match="column 'age': 'old' is not a number"):
        odd = priorfit.load(model).predict_proba(record | {"age": "old"})
    assert np.array_equal(odd, priorfit.load(model).predict_proba(record | {"age": None}))


def test_numbers_among_decimal_commas_keep_their_value():
    y = np.arange(200) % 4
    cells = np.array(["1,5", 2.125, "1.000,5", 3000], dtype=object)[y]
    fitted = priorfit.Classifier(k=1).fit({"x": cells}, y)
    assert list(fitted.predict({"x": [1.5, 2.125, 1000.5, 3000]})) == [0, 1, 2, 3]


def test_awkward_arrays():
    y = np.arange(200) % 3
    X = np.ma.masked_greater(y[:, np.newaxis] + 0.5, 2)
    fitted = priorfit.Classifier(k=1).fit(X, y)
    assert np.array_equal(fitted.predict(X.filled(np.nan)), y)
    packed = np.zeros(200, [("padding", "i4"), ("0", "f8")])
    packed["0"] = X.filled(np.nan)[:, 0]
    assert np.array_equal(fitted.predict({"0": packed["0"]}), y)
    fitted.save("m.pfit")
    pd.DataFrame(X.filled(np.nan)).to_csv("t.csv")
    assert np.array_equal(predict("m.pfit", "t.csv")["prediction"], y)


def test_dates_can_be_labels_but_mixed_types_cannot():
    codes = np.arange(100) % 2
    X, days = codes[:, np.newaxis] + 0.5, np.array(["2020-01-01", "2021-01-01"], "M8[ns]")[codes]
    assert np.array_equal(priorfit.Classifier(k=1).fit(X, days).predict(X), days)
    with pytest.raises(priorfit.InputError, match="of one type"):
        priorfit.Classifier(k=1).fit(X, [1, "a"] * 50)


DAY = datetime.datetime(2024, 2, 27, 13, 5)
COLUMNS = {
    "float32": (pa.float32(), lambda i: round(0.1 * i, 1)),
    "float16": (pa.float16(), lambda i: np.float16(i / 4)),
    "int8": (pa.int8(), lambda i: i - 3),
    "long integers": (pa.uint64(), lambda i: 2**63 + i),
    "decimal": (pa.decimal128(9, 3), lambda i: decimal.Decimal(i - 3) / 40),
    "string view": (pa.string_view(), lambda i: "é" * (1 + 3 * i)),
    "date": (pa.date32(), lambda i: DAY.date() + datetime.timedelta(i)),
    "timestamp": (
        pa.timestamp("ns", "Asia/Tokyo"),
        lambda i: DAY + datetime.timedelta(hours=7 * i),
    ),
    "time": (pa.time32("s"), lambda i: datetime.time(i, 30)),
    "duration": (pa.duration("ms"), lambda i: datetime.timedelta(seconds=i / 2)),
}


@pytest.mark.parametrize(("arrow_type", "make"), COLUMNS.values(), ids=COLUMNS)
def test_arrow_types_read_as_their_python_values(arrow_type, make):
    y = np.arange(240) % 8
    table = pa.table({"x": pa.array([None if i == 7 else make(int(i)) for i in y], arrow_type)})
    fitted = priorfit.Classifier(params={"num_iterations": 20}).fit(table, y)
    for data in (table, table.to_pydict(), table.to_pandas(integer_object_nulls=True)):
        assert np.array_equal(fitted.predict(data), y)


LABELS = [
    np.array([False, True]),
    np.array([-1, 2, 10], dtype=np.int32),
    np.array([0.0, 1.0]),
    np.array(["10", "2", "None"], dtype=object),
    np.array(["0", "1"]),
    np.array([2**60, 2**60 + 1]),
]


@pytest.mark.parametrize("labels", LABELS, ids=str)
def test_labels_come_back_in_the_type_given(labels):
    codes = np.arange(150) % len(labels)
    X, y = codes[:, np.newaxis] + 0.5, labels[codes]
    fitted = priorfit.Classifier(k=1).fit(X, y)
    assert fitted.predict(X).dtype == labels.dtype
    fitted.save("m.pfit")
    for estimator in (fitted, priorfit.load(Path("m.pfit"))):
        assert repr(estimator.predict(X).tolist()) == repr(y.tolist())
        assert estimator.classes_.tolist() == labels.tolist()
        assert np.array_equal(estimator.predict_proba(X).argmax(axis=1), codes)


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(rows=st.lists(st.integers(0, 499), min_size=1, max_size=70), order=st.permutations(range(9)))
def test_any_rows_and_order_of_columns(model, expected, rows, order):
    frame = typed(TEST).iloc[rows, order]
    assert np.array_equal(priorfit.load(model).predict_proba(frame), expected[rows])
