#include "io/result_csv.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "table/cells.h"
#include "table/csv_field.h"

namespace priorfit {

ResultCsv::ResultCsv(const Model& model, CsvOptions options)
    : model_(model), options_(std::move(options)) {
  for (const std::string& label : model.schema().target.classes) {
    labels_.push_back(csv_field(label, options_.verbatim) + ',');
  }
}

void ResultCsv::add_numbers(std::span<const double> values) {
  std::array<char, 32> digits{};
  for (const double value : values) {
    text_.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{},"), value));
  }
}

template <typename WriteRow>
std::string_view ResultCsv::write(const Table& batch, std::vector<std::string> names,
                                  const WriteRow& write_row) {
  std::vector<const Column*> kept;
  for (const std::string& name : options_.keep) {
    names.insert(names.begin() + std::ssize(kept), batch.column(name).name);
    kept.push_back(&batch.column(name));
  }
  text_.clear();
  if (!std::exchange(started_, true)) {
    std::set<std::string_view> seen;
    for (const std::string& name : names) {
      if (!seen.insert(name).second) {
        reject("--keep would give two columns named '{}'", printable(name));
      }
      text_.append(csv_field(name, options_.verbatim)) += ',';
    }
    text_.back() = '\n';
  }
  for (size_t row = 0; row < batch.rows(); ++row) {
    for (const Column* column : kept) {
      const Cell cell = (*column)[row];
      const auto* text = std::get_if<std::string_view>(&cell);
      text_.append(text != nullptr ? csv_field(*text, options_.verbatim) : text_of(cell)) += ',';
    }
    write_row(row);
    text_.back() = '\n';
  }
  return text_;
}

std::string_view ResultCsv::format(const Table& batch, const Predictions& predictions) {
  std::vector<std::string> names{"prediction"};
  for (const std::string& label : model_.schema().target.classes) names.push_back("proba_" + label);
  if (predictions.bounds) names.insert(names.end(), {"lower", "upper"});
  return write(batch, names, [&](size_t row) {
    if (std::isnan(predictions[row][0])) {
      // Readers skip an empty line, which would shift the rows.
      text_.append(names.size() + options_.keep.size() == 1 ? "\"\"" : "")
          .append(names.size(), ',');
      return;
    }
    if (!labels_.empty()) text_ += labels_[predictions.best_class(row)];
    add_numbers(predictions[row]);
    if (predictions.bounds) add_numbers(std::span(*predictions.bounds).subspan(2 * row, 2));
  });
}

std::string_view ResultCsv::format(const Table& batch, const Contributions& contributions,
                                   std::optional<size_t> chosen) {
  const TargetSchema& target = model_.schema().target;
  if (!chosen && target.task != Task::kMulticlass) chosen = target.positive_class;
  std::vector<std::string> names{"prediction", "base"};
  if (!labels_.empty()) names = {"class", "probability", "base"};
  for (const std::string& input : model_.inputs()) names.push_back("contribution_" + input);
  return write(batch, names, [&](size_t row) {
    const size_t k = chosen.value_or(contributions.predictions.best_class(row));
    if (!labels_.empty()) text_ += labels_[k];
    add_numbers(std::array{contributions.predictions[row][k], contributions.base[k]});
    for (size_t j = 0; j < contributions.columns; ++j) {
      add_numbers(contributions.of(row, j).subspan(k, 1));
    }
  });
}

}  // namespace priorfit
