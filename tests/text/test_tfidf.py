import numpy as np
import priorfit
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from program import random_texts
from sklearn.feature_extraction.text import TfidfVectorizer

DEFAULTS = {"tokens": "scikit-learn", "ngrams": 1, "min_df": 1, "tf": "count"}
SETTINGS = [
    ({}, {}),
    ({"ngrams": 3, "tf": "sublinear"}, {"ngram_range": (1, 3), "sublinear_tf": True}),
    (
        {"ngrams": 0, "character_ngrams": 4, "tf": "binary"},
        {"analyzer": "char_wb", "ngram_range": (2, 4), "binary": True},
    ),
]


def assert_same(documents, ours, theirs):
    matrix, terms = priorfit.tfidf(documents, **(DEFAULTS | ours))
    peer = TfidfVectorizer(**theirs)
    expected = peer.fit_transform(documents)
    assert terms == peer.get_feature_names_out().tolist()
    np.testing.assert_allclose(matrix.toarray(), expected.toarray(), atol=1e-6)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.text("abAB_1 .'\t\n\x1c\xa0éÉß\u0301Жж日本語ไ\u0e34😀½", max_size=30), max_size=6),
    st.sampled_from(SETTINGS),
)
def test_with_its_settings_it_gives_scikit_learns_matrix(documents, pair):
    assert_same([*documents, "red red car"], *pair)


def test_limits_are_scikit_learns_on_many_threads():
    documents = random_texts("binary", 1500)["text"].tolist()
    assert_same(
        documents,
        {"ngrams": 2, "min_df": 4, "max_df": 0.12, "threads": 3},
        {"ngram_range": (1, 2), "min_df": 4, "max_df": 0.12},
    )
    assert_same(documents, {"max_terms": 8}, {"max_features": 8})


@pytest.mark.parametrize(
    ("document", "terms"),
    [
        ("I don't!", ["!", "'", "don", "i", "t"]),
        ("日本語 ok", ["ok", "日", "本", "語"]),
        ("हिन्दी भाषा", ["भाषा", "हिन्दी"]),
        ("CAFE\u0301 café", ["café"]),
    ],
)
def test_by_default_every_script_and_symbol_counts(document, terms):
    assert priorfit.tfidf([document], ngrams=1, min_df=1)[1] == ["", *terms]
