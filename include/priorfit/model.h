#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "priorfit/config.h"
#include "priorfit/schema.h"
#include "priorfit/table.h"

namespace priorfit {

/// Receives one message about something in the input that was worked around.
using WarningSink = std::function<void(const std::string&)>;

/// One row of the leaderboard.
struct TrialReport {
  Config config;
  double validation_loss = 0;  ///< NaN if the trial failed.
  double weight = 0;           ///< Share of the blend; zero if the trial is not a member.
  uint32_t rounds = 0;
  double work = 0;        ///< Counted, not timed; one unit is about a second of one core.
  bool finished = false;  ///< False if it failed, or the budget ended first.
  std::string error;
};

/// Validation rows of like prediction: a regression's value, or else the probability of the
/// positive or the likeliest class. Rows count by their weight's share.
struct ValidationBin {
  double share = 0;
  double predicted = 0;  ///< The mean.
  double actual = 0;     ///< The mean target, or how often that class was right.
  double low = 0;        ///< Of a regression: the 5th percentile of target less prediction.
  double high = 0;       ///< And the 95th.
};

/// The share of validation rows that are of one class and are predicted as another, or the same.
struct Confusion {
  uint32_t actual = 0;
  uint32_t predicted = 0;
  double share = 0;
};

/// What the validation rows say of a model, beside its loss.
struct Assessment {
  double blend_loss = 0;  ///< As measured, on the rows that chose the blend.
  double low = 0;         ///< Of a 95% interval around the validation loss.
  double high = 0;
  double baseline_loss = 0;  ///< Of the best constant prediction.
  std::vector<ValidationBin> bins;
  std::vector<Confusion> confusions;  ///< The commonest first.
};

/// The options that shaped a fit's validation, for a later fit to follow.
struct Protocol {
  uint32_t folds = 0;  ///< Zero if it is not known.
  bool refit = false;
  std::optional<std::string> group;
  std::optional<std::string> order_by;
  std::optional<std::string> weight;
};

/// How a model was chosen.
struct FitReport {
  std::string metric;
  std::string validation;  ///< The split, in words.
  /// The loss to expect on new rows: corrected for all that was chosen on the validation rows.
  double validation_loss = 0;
  uint64_t rows = 0;
  uint64_t seed = 0;
  bool interrupted = false;
  std::vector<TrialReport> trials;  ///< In portfolio order.
  std::string choice;               ///< Of a text fit: which tier it searched, and why.
  std::optional<Assessment> assessment;
  Protocol protocol;
  std::vector<std::string> leaks;  ///< Columns that may flatter the score, each in a sentence.
};

struct PredictOptions {
  int threads = 0;    ///< Zero uses every available core.
  Spelling spelling;  ///< Settles cells that can be read in two ways.
  WarningSink warn;
  /// For a regression: the share of targets, such as 0.9, that intervals should cover.
  std::optional<double> interval;
};

/// One value per row for regression, else a probability per class of the target's schema.
struct Predictions {
  size_t width = 1;
  std::vector<double> values;         ///< Row-major.
  std::vector<double> class_factors;  ///< The target's.
  /// If `PredictOptions::interval` is set, each row's lower bound and then its upper one.
  std::optional<std::vector<double>> bounds;

  size_t rows() const { return values.size() / width; }
  std::span<const double> operator[](size_t row) const {
    return std::span(values).subspan(row * width, width);
  }
  /// Position of the row's predicted class in `TargetSchema::classes`.
  size_t best_class(size_t row) const;
};

/// What each of a model's members predicts. A boosted trial is one member, and a network has its
/// own on each fold. The model's prediction is their weighted sum, before any calibration.
struct MemberPredictions {
  std::vector<double> weights;  ///< One per member.
  size_t width = 1;             ///< As in `Predictions`.
  std::vector<double> values;   ///< By row, then member, then output.
};

/// A fitted model. It is immutable and cheap to copy, and any number of threads may use it at once.
class Model {
 public:
  struct Parts;
  explicit Model(std::shared_ptr<const Parts> parts);

  const Schema& schema() const;
  const FitReport& report() const;
  /// The columns that prediction needs, in the order that `predict_row` takes them.
  std::vector<std::string> inputs() const;

  /// Columns are matched by name; others are ignored.
  Predictions predict(const Table& table, const PredictOptions& options = {}) const;
  /// Predicts batch by batch, and hands each batch to `sink` with its predictions. The stream may
  /// be read on another thread.
  void predict(TableStream& stream,
               const std::function<void(const Table&, const Predictions&)>& sink,
               const PredictOptions& options = {}) const;
  MemberPredictions predict_members(const Table& table, const PredictOptions& options = {}) const;
  /// The low-latency path: one cell per input, `schema().target.outputs()` values out.
  void predict_row(std::span<const Cell> cells, std::span<double> out) const;
  /// The same for whole rows, end to end, in both arrays.
  void predict_rows(std::span<const Cell> cells, std::span<double> out, int threads = 0) const;

  /// Writes the file atomically: `path` holds either what it held or the whole model.
  void save(const std::filesystem::path& path) const;
  std::string to_bytes() const;

  const Parts& parts() const { return *parts_; }

 private:
  std::shared_ptr<const Parts> parts_;
};

/// Throws InputError if the file is damaged, truncated or from a newer version.
Model load(const std::filesystem::path& path);
Model load_bytes(std::string_view bytes);

}  // namespace priorfit
