#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "priorfit/model.h"
#include "priorfit/schema.h"
#include "priorfit/table.h"

namespace priorfit {

/// Writes predictions as CSV, batch by batch: the kept columns, `prediction`, and for classes a
/// `proba_<label>` each.
class PredictionCsv {
 public:
  /// Unless `verbatim`, text that a spreadsheet would run as a formula gets a leading apostrophe.
  PredictionCsv(const TargetSchema& target, std::vector<std::string> keep, bool verbatim);

  /// The batch's lines, after the header if it is the first. They last until the next call.
  std::string_view format(const Table& batch, const Predictions& predictions);

 private:
  std::string field(std::string_view text) const;
  void write_header(const std::vector<const Column*>& kept);

  std::vector<std::string> classes_;
  std::vector<std::string> keep_;
  bool verbatim_;
  bool started_ = false;
  std::string text_;
};

}  // namespace priorfit
