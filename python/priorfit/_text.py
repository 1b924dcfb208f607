"""The text models' features, for use elsewhere."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from . import _core

_PARAMS = (
    "ngrams",
    "characters",
    "character_ngrams",
    "tokens",
    "min_df",
    "max_df",
    "max_terms",
    "tf",
)


def tfidf(
    documents: Iterable[str], threads: int | None = None, **params: bool | float | str
) -> tuple[csr_array, list[str]]:
    """The TF-IDF matrix of `documents`, and its columns' terms, in sorted order.

    `params` are the text models' hyperparameters for it. With `tokens="scikit-learn"`, `ngrams=1`,
    `min_df=1` and `tf="count"`, it is the matrix of scikit-learn's default TfidfVectorizer. The
    start of a text is the empty term, and a word may share its spelling with a term of characters.
    """
    if isinstance(documents, str) or getattr(documents, "ndim", 1) != 1:
        raise _core.InputError("documents must be one column of strings")
    if unknown := params.keys() - set(_PARAMS):
        raise _core.InputError(f"tfidf has no {min(unknown)!r}; it takes {', '.join(_PARAMS)}")
    values, columns, starts, terms = _core.tfidf(_core.spell(list(documents)), params, threads or 0)
    order = sorted(range(len(terms)), key=terms.__getitem__)
    matrix = csr_array((values, np.argsort(order)[columns], starts), (len(starts) - 1, len(terms)))
    return matrix.sorted_indices(), [terms[column] for column in order]
