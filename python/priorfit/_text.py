"""The text models' features, for use elsewhere."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from . import _core


def tfidf(
    documents: Iterable[str], threads: int | None = None, **params: bool | float | str
) -> tuple[csr_array, list[str]]:
    """The TF-IDF matrix of `documents`, and its columns' terms, in sorted order.

    `params` are the text models' hyperparameters for it. With `tokens="scikit-learn"`, `ngrams=1`,
    `min_df=1` and `tf="count"`, it is the matrix of scikit-learn's default TfidfVectorizer.
    """
    values, columns, starts, terms = _core.tfidf(list(documents), params, threads or 0)
    order = sorted(range(len(terms)), key=terms.__getitem__)
    matrix = csr_array((values, np.argsort(order)[columns], starts), (len(starts) - 1, len(terms)))
    return matrix.sorted_indices(), [terms[column] for column in order]
