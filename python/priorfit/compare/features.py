"""A fold's tables, as other libraries take them. All of it is learnt from the training rows."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from .._core import Outline, Table
from .._files import Json

_TERMS = 500
_MOST_ONE_HOT = 100


class Framer:
    """Tables as frames of floats and categories, typed as by `fit`. A text becomes its TF-IDF."""

    def __init__(self, outline: Outline, options: Json) -> None:
        self._outline = outline
        self._options = options
        self._vocabularies: dict[str, Any] = {}

    def frame(self, table: Table) -> Any:  # noqa: ANN401
        """The first call must be for the training rows."""
        columns = []
        for values, levels in self._outline.encode(table, self._options):
            if levels is None:
                texts = table.cells(values)
                if values not in self._vocabularies:
                    self._vocabularies[values] = TfidfVectorizer(max_features=_TERMS).fit(texts)
                columns.extend(self._vocabularies[values].transform(texts).toarray().T)
            elif levels:
                codes = np.nan_to_num(values, nan=-1).astype(int)
                columns.append(pd.Categorical.from_codes(codes, range(levels)))
            else:
                columns.append(values)
        return pd.DataFrame({f"x{j}": column for j, column in enumerate(columns)})


def _floats(frame: Any) -> Any:  # noqa: ANN401
    return frame.astype(float).to_numpy()


def steps_to(features: str) -> list[Any]:
    """Pipeline steps from a frame to one of the forms that `Estimator` lists."""
    if features == "frame":
        return []
    ordinal = [FunctionTransformer(_floats)]
    scaled = [*ordinal, SimpleImputer(strategy="median", add_indicator=True), StandardScaler()]
    if features != "one-hot":
        return ordinal if features == "ordinal" else scaled
    levels = OneHotEncoder(
        handle_unknown="ignore", max_categories=_MOST_ONE_HOT, sparse_output=False
    )
    categories = make_column_selector(dtype_include="category")
    return [ColumnTransformer([("levels", levels, categories)], remainder=make_pipeline(*scaled))]
