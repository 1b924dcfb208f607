#include "io/prediction_csv.h"

#include <fmt/compile.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "table/cells.h"
#include "table/numbers.h"

namespace priorfit {
namespace {

/// Signs alone and signed numbers are harmless, and keep their spelling.
bool could_run(std::string_view cell) {
  const std::string_view text = trim(cell);
  if (text.find_first_of("=+-@") != 0 || text.find_first_not_of("=+-@") == std::string_view::npos) {
    return false;
  }
  return !parse_number(text, DecimalMark::kPoint) && !parse_number(text, DecimalMark::kComma);
}

}  // namespace

PredictionCsv::PredictionCsv(const TargetSchema& target, std::vector<std::string> keep,
                             bool verbatim)
    : classes_(target.classes), keep_(std::move(keep)), verbatim_(verbatim) {}

std::string PredictionCsv::field(std::string_view text) const {
  const std::string_view guard = !verbatim_ && could_run(text) ? "'" : "";
  // Semicolons and tabs too, which some spreadsheets split at.
  if (text.find_first_of(",\"\r\n;\t") == std::string_view::npos) {
    return std::string(guard).append(text);
  }
  std::string quoted = std::string("\"").append(guard);
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted += '"';
}

void PredictionCsv::write_header(const std::vector<const Column*>& kept) {
  std::vector<std::string> names;
  names.reserve(kept.size());
  for (const Column* column : kept) names.push_back(field(column->name));
  names.emplace_back("prediction");
  for (const std::string& label : classes_) names.push_back(field("proba_" + label));
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (!seen.insert(name).second) {
      reject("--keep would give two columns named '{}'", printable(name));
    }
  }
  text_ = fmt::format("{}\n", fmt::join(names, ","));
}

std::string_view PredictionCsv::format(const Table& batch, const Predictions& predictions) {
  std::vector<const Column*> kept(keep_.size());
  std::ranges::transform(keep_, kept.begin(),
                         [&](const std::string& name) { return &batch.column(name); });
  std::vector<std::string> labels(classes_.size());
  std::ranges::transform(classes_, labels.begin(),
                         [&](const std::string& label) { return field(label); });
  text_.clear();
  if (!std::exchange(started_, true)) write_header(kept);
  std::array<char, 32> digits{};
  for (size_t row = 0; row < batch.rows(); ++row) {
    for (const Column* column : kept) {
      const Cell cell = (*column)[row];
      const auto* text = std::get_if<std::string_view>(&cell);
      text_.append(text != nullptr ? field(*text) : text_of(cell)) += ',';
    }
    if (!labels.empty()) text_.append(labels[predictions.best_class(row)]) += ',';
    for (const double value : predictions[row]) {
      text_.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{},"), value));
    }
    text_.back() = '\n';
  }
  return text_;
}

}  // namespace priorfit
