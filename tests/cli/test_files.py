"""However a table is saved, it must give the clean file's model and predictions."""

import csv
import io
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from program import EXAMPLES, QUICK, fit, refusal, run

CLEAN = pd.read_csv(EXAMPLES / "train.csv", parse_dates=["joined"]).replace("north", "nörd")
TEXT = CLEAN.to_csv(index=False)


def as_text(text, encoding="utf-8"):
    return lambda path: path.write_bytes(text.encode(encoding))


def as_csv(frame=CLEAN, **options):
    return lambda path: frame.to_csv(path, **{"index": False, **options})


def compressed(codec):
    def write(path):
        with pa.CompressedOutputStream(str(path), codec) as stream:
            stream.write(TEXT.encode())

    return write


def as_arff(path):
    kinds = {
        name: "numeric" if kind.kind in "if" else "string" for name, kind in CLEAN.dtypes.items()
    }
    head = "".join(f"@ATTRIBUTE '{name}' {kind}\n" for name, kind in kinds.items())
    rows = CLEAN.to_csv(index=False, header=False, na_rep="?")
    path.write_text(f"% Subscribers\n@relation t\n{head}\n@data\n{rows}")


TYPED = CLEAN.assign(
    autopay=CLEAN["autopay"] == "yes",
    plan=CLEAN["plan"].astype("category"),
    age=CLEAN["age"].astype("Int16"),
)
WRITERS = {
    "tabs.tsv": as_csv(sep="\t"),
    "pipes.txt": as_csv(sep="|"),
    "german.csv": as_csv(sep=";", decimal=",", date_format="%d.%m.%Y"),
    "american.csv": as_csv(date_format="%m/%d/%Y", quoting=csv.QUOTE_ALL),
    "british.csv": as_csv(date_format="%d/%m/%y", na_rep="N/A"),
    "indexed.csv": as_csv(index=True),
    "capitals.csv": as_csv(CLEAN.rename(columns=str.upper).replace({"basic": "Basic"})),
    "windows.csv": as_text(TEXT.replace("\n", "\r\n"), "utf-8-sig"),
    "mac.csv": as_text(TEXT.replace("\n", "\r")),
    "wide.csv": as_text(TEXT, "utf-16"),
    "western.csv": as_text(TEXT, "cp1252"),
    "money.csv": as_csv(CLEAN.assign(age=CLEAN["age"].map("€{:,.2f}".format, na_action="ignore"))),
    "t.arff": as_arff,
    "padded.csv": as_text(TEXT.replace(",", " , ").rstrip()),
    "titled.csv": as_text("Subscribers, 2026\n\nExported,,,,,,,,\n" + TEXT),
    "gaps.csv": as_text(TEXT.replace("\n10100", "\n\n,,,,,,,,\n  \n10100") + ",,,,,,,,\n\n"),
    "t.csv.gz": compressed("gzip"),
    "t.csv.bz2": compressed("bz2"),
    "t.csv.zst": compressed("zstd"),
    "t.csv.lz4": compressed("lz4"),
    "t.parquet": lambda path: TYPED.to_parquet(path, row_group_size=300),
    "t.feather": lambda path: TYPED.to_feather(path, chunksize=300),
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    (folder / "t.csv").write_text(TEXT)
    fit(folder / "t.csv", *QUICK, "--out", folder / "m.pfit", target="cancelled")
    return folder / "m.pfit", run("predict", folder / "m.pfit", folder / "t.csv").stdout


@pytest.mark.parametrize("name", WRITERS)
def test_the_same_result(name, clean):
    model, expected = clean
    WRITERS[name](Path(name))
    assert run("predict", model, name).stdout == expected
    fit(name, *QUICK, target="cancelled")
    assert run("predict", "model.pfit", name).stdout == expected


def test_a_named_encoding_is_used(clean):
    model, expected = clean
    Path("t.csv").write_bytes(TEXT.encode("cp850"))
    assert run("predict", model, "t.csv", "--encoding", "cp850").stdout == expected
    assert "not valid utf-8" in refusal("predict", model, "t.csv", "--encoding", "utf-8")


def test_ambiguous_dates_must_be_settled(clean):
    early = CLEAN[CLEAN["joined"].dt.day <= 12]
    early.to_csv("iso.csv", index=False)
    early.to_csv("dmy.csv", index=False, date_format="%d/%m/%Y")
    assert "--date-order" in refusal("predict", clean[0], "dmy.csv")
    settled = run("predict", clean[0], "dmy.csv", "--date-order", "dmy")
    assert settled.stdout == run("predict", clean[0], "iso.csv").stdout


@pytest.mark.parametrize("name", ["t.csv.gz", "t.parquet", "t.feather"])
def test_a_cut_file_is_refused(name):
    WRITERS[name](path := Path(name))
    path.write_bytes(path.read_bytes()[:-200])
    assert f"cannot read {name}" in refusal("fit", name, "--target", "cancelled")


@settings(
    max_examples=25,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    notes=st.lists(st.text(" ,;\t|\"'\n=aé日1"), min_size=1, max_size=20),
    separator=st.sampled_from(",;\t"),
)
def test_any_text_is_copied_through(clean, notes, separator):
    CLEAN.head(len(notes)).assign(note=notes).to_csv("t.csv", index=False, sep=separator)
    copied = run("predict", clean[0], "t.csv", "--keep", "note", "--verbatim").stdout
    assert [row["note"] for row in csv.DictReader(io.StringIO(copied))] == notes


def plan_of(text, *options):
    Path("table.csv").write_text(text)
    return fit("table.csv", "--dry-run", *options)


@pytest.mark.parametrize("stray", ['"', '"thin'])
@pytest.mark.parametrize("layout", ["{word},{i},{y}", "{i},{word},{y}", "{i},{y},{word}"])
def test_stray_quotes_do_not_swallow_rows(stray, layout):
    def text(word):
        rows = [
            layout.format(word=word if i in (3, 7) else "pipe", i=i, y=i % 2) for i in range(20)
        ]
        return "\n".join([layout.format(word="item", i="x", y="y"), *rows])

    assert plan_of(text('"a, b, c\nd, ""e"", f"'))["rows"] == 20
    Path("table.csv").write_text(text(stray))
    assert "row 5, column 'item': a stray quote" in refusal("fit", "table.csv", "--target", "y")


@pytest.mark.parametrize("title", ["Place,,Result", "Sales,2026,Ann\n"])
def test_a_title_as_wide_as_the_table_is_skipped(title):
    rows = "".join(f"Paris,{i},{i % 2}\n" for i in range(20))
    assert plan_of(f"{title}\ncity,x,y\n{rows}")["rows"] == 20


@pytest.mark.parametrize(
    ("before", "after"), [([], [465]), ([], [465, 15.5]), ([], [30, 15.5, 465]), ([465], [])]
)
def test_summary_rows_are_left_out(before, after):
    values = [*before, *range(1, 31), *after]
    assert plan_of("x,y\n" + "".join(f"{i},{y}\n" for i, y in enumerate(values)))["rows"] == 30


@pytest.mark.parametrize("word", ["NA", "#N/A", "NULL"])
def test_words_for_missing_categories_and_labels_give_the_clean_result(word):
    frame = CLEAN.assign(
        plan=CLEAN["plan"].mask(CLEAN.index % 3 == 0),
        cancelled=CLEAN["plan"].mask(CLEAN.index % 11 == 0),
    )
    losses = []
    for spelling in ("", word):
        frame.to_csv("table.csv", index=False, na_rep=spelling)
        losses.append(fit("table.csv", *QUICK, target="cancelled")["validation_loss"])
    assert losses[0] == losses[1]


def test_money_with_three_decimals_is_ambiguous():
    Path("table.csv").write_text("x;y\n" + "".join(f"1.{100 + i} €;{i}\n" for i in range(30)))
    assert "--decimal comma" in refusal("fit", "table.csv", "--target", "y")


def test_a_column_that_has_gone_empty_is_pointed_out(model):
    CLEAN.assign(weekly_hours=None).to_csv("new.csv", index=False)
    assert "'weekly_hours' is missing in 1000" in run("predict", model, "new.csv").stderr
    assert "plain CSV" in refusal("predict", model, "new.csv", "--out", "out.parquet")
    with Path("new.csv").open() as table:
        assert (
            "also uses"
            in run("predict", model, "-", "--out", "new.csv", stdin=table, status=2).stderr
        )
