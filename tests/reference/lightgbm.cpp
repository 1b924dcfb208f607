#include "reference/lightgbm.h"

#include <LightGBM/c_api.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "base/stopwatch.h"
#include "learners/early_stopping.h"
#include "learners/trees/gbdt_space.h"

namespace priorfit::reference {
namespace {

void check(int status) {
  if (status != 0) throw std::runtime_error(LGBM_GetLastError());
}

std::string settings_for(const Schema& schema, const Params& params, int threads) {
  const TargetSchema& target = schema.target;
  std::string settings =
      fmt::format("verbosity=-1 num_threads={} objective={}", threads, name_of(target.task));
  if (target.task == Task::kMulticlass) settings += fmt::format(" num_class={}", target.outputs());
  std::vector<size_t> categories;
  const std::vector<Feature> features = schema.features();
  for (size_t j = 0; j < features.size(); ++j) {
    if (features[j].levels > 0) categories.push_back(j);
  }
  if (!categories.empty()) {
    settings += fmt::format(" categorical_feature={}", fmt::join(categories, ","));
  }
  for (const auto& [name, value] : params) {
    settings += fmt::format(" {}={}", name, to_text(value));
  }
  return settings;
}

}  // namespace

std::vector<double> row_major(const Matrix& features, const Rows& rows) {
  std::vector<double> values;
  values.reserve(rows.size() * features.columns());
  for (const uint32_t row : rows) {
    for (size_t j = 0; j < features.columns(); ++j) values.push_back(features(row, j));
  }
  return values;
}

std::vector<double> row_major(const Matrix& features) {
  return row_major(features, row_range(0, features.rows()));
}

LightGbm::Handle LightGbm::make_dataset(const Dataset& data, const Rows& rows,
                                        std::span<const double> values, const std::string& settings,
                                        void* bins_from) {
  const auto count = static_cast<int>(rows.size());
  void* raw = nullptr;
  check(LGBM_DatasetCreateFromMat(values.data(), C_API_DTYPE_FLOAT64, count,
                                  static_cast<int>(data.features.columns()), 1, settings.c_str(),
                                  bins_from, &raw));
  Handle dataset(raw, LGBM_DatasetFree);
  const Labels labels = data.labels.take(rows);
  const auto set_field = [&](const char* name, const std::vector<double>& field) {
    const std::vector<float> floats(field.begin(), field.end());
    check(LGBM_DatasetSetField(raw, name, floats.data(), count, C_API_DTYPE_FLOAT32));
  };
  set_field("label", labels.values);
  // Weights of 1 would cost LightGBM its fast path for constant Hessians.
  if (std::ranges::count(labels.weights, 1.0) < count) set_field("weight", labels.weights);
  return dataset;
}

LightGbm::LightGbm(const std::string& model_text) {
  void* raw = nullptr;
  check(LGBM_BoosterLoadModelFromString(model_text.c_str(), &rounds_, &raw));
  booster_ = Handle(raw, LGBM_BoosterFree);
}

LightGbm::LightGbm(const Dataset& data, const Fold& fold, const Params& params, int threads) {
  const std::string settings = settings_for(data.schema, params, threads);
  const std::vector<double> training = row_major(data.features, fold.training);
  const Stopwatch clock;
  datasets_.push_back(make_dataset(data, fold.training, training, settings, nullptr));
  void* raw = nullptr;
  check(LGBM_BoosterCreate(datasets_[0].get(), settings.c_str(), &raw));
  booster_ = Handle(raw, LGBM_BoosterFree);
  if (!fold.validation.empty()) {
    datasets_.push_back(make_dataset(data, fold.validation,
                                     row_major(data.features, fold.validation), settings,
                                     datasets_[0].get()));
    check(LGBM_BoosterAddValidData(raw, datasets_[1].get()));
  }
  const GbdtParams read = read_gbdt_params(params);
  EarlyStopping stopping(
      read.early_stopping_round.value_or(EarlyStopping::published_patience(fold.training.size())),
      read.num_iterations);
  while (stopping.rounds_left() > 0) {
    int unused = 0;
    check(LGBM_BoosterUpdateOneIter(raw, &unused));
    double loss = 0;
    if (!fold.validation.empty()) check(LGBM_BoosterGetEval(raw, 1, &unused, &loss));
    const size_t best_before = stopping.best_rounds();
    stopping.record(loss);
    // LightGBM drops a round that made no split, so its count can lag ours.
    if (stopping.best_rounds() > best_before) check(LGBM_BoosterGetCurrentIteration(raw, &rounds_));
  }
  seconds_ = clock.seconds();
}

size_t LightGbm::leaves() const {
  int64_t size = 0;
  check(LGBM_BoosterSaveModelToString(booster_.get(), 0, rounds_, 0, 0, &size, nullptr));
  std::string text(static_cast<size_t>(size), '\0');
  check(LGBM_BoosterSaveModelToString(booster_.get(), 0, rounds_, 0, size, &size, text.data()));
  constexpr std::string_view kKey = "\nnum_leaves=";
  size_t leaves = 0;
  for (size_t at = text.find(kKey); at != std::string::npos; at = text.find(kKey, at + 1)) {
    leaves += std::stoul(text.substr(at + kKey.size(), 8));
  }
  return leaves;
}

std::vector<double> LightGbm::predict(std::span<const double> rows, size_t columns) const {
  const auto count = static_cast<int>(rows.size() / columns);
  int64_t size = 0;
  check(LGBM_BoosterCalcNumPredict(booster_.get(), count, C_API_PREDICT_NORMAL, 0, rounds_, &size));
  std::vector<double> out(static_cast<size_t>(size));
  check(LGBM_BoosterPredictForMat(booster_.get(), rows.data(), C_API_DTYPE_FLOAT64, count,
                                  static_cast<int>(columns), 1, C_API_PREDICT_NORMAL, 0, rounds_,
                                  "num_threads=1", &size, out.data()));
  return out;
}

Matrix LightGbm::predict(const Matrix& features, Task task) const {
  const std::vector<double> values = predict(row_major(features), features.columns());
  const size_t width = values.size() / features.rows();
  Matrix predictions(features.rows(), task == Task::kBinary ? 2 : width);
  for (size_t row = 0; row < features.rows(); ++row) {
    for (size_t k = 0; k < width; ++k) {
      predictions(row, predictions.columns() - width + k) = values[row * width + k];
    }
    if (task == Task::kBinary) predictions(row, 0) = 1 - predictions(row, 1);
  }
  return predictions;
}

void LightGbm::prepare_rows(size_t columns) {
  void* raw = nullptr;
  check(LGBM_BoosterPredictForMatSingleRowFastInit(booster_.get(), C_API_PREDICT_NORMAL, 0, rounds_,
                                                   C_API_DTYPE_FLOAT64, static_cast<int>(columns),
                                                   "num_threads=1", &raw));
  row_config_ = Handle(raw, LGBM_FastConfigFree);
}

void LightGbm::predict_row(const double* row, double* out) const {
  int64_t size = 0;
  check(LGBM_BoosterPredictForMatSingleRowFast(row_config_.get(), row, &size, out));
}

}  // namespace priorfit::reference
