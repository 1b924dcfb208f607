#pragma once

#include <cstddef>
#include <vector>

#include "base/matrix.h"
#include "model/link.h"

namespace priorfit {

/// How raw scores become predictions: link(base[k] + scale × score k).
struct Readout {
  std::vector<double> base;  ///< One per score.
  double scale = 1;
  Link link = Link::kIdentity;

  size_t scores() const { return base.size(); }
  size_t outputs() const { return link_outputs(link, scores()); }

  /// Sets `predictions` from `score(row, k)`.
  template <typename Score>
  void apply(size_t rows, const Score& score, Matrix& predictions) const {
    predictions.reset(rows, outputs());
    for (size_t k = 0; k < scores(); ++k) {
      for (size_t row = 0; row < rows; ++row) predictions(row, k) = base[k] + scale * score(row, k);
    }
    apply_link(link, predictions);
  }
};

/// The raw scores that give `probabilities`: a logit for two classes, else logarithms.
Matrix scores_behind(MatrixView probabilities);

/// The stage that sharpens, flattens or shifts its input's probabilities.
struct Calibration {
  Readout readout;

  void apply(MatrixView probabilities, Matrix& calibrated) const {
    readout.apply(probabilities.rows, scores_behind(probabilities), calibrated);
  }
};

}  // namespace priorfit
