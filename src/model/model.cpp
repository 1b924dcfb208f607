#include "priorfit/model.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/thread_pool.h"
#include "model/model_parts.h"

namespace priorfit {
namespace {

/// Rows that pass through the graph together: enough to repay reading each tree, few enough that
/// their bins stay in the cache.
constexpr size_t kBlockRows = 1024;

Predictions run_blocks(const Model::Parts& model, const Matrix& features, ThreadPool& pool) {
  const size_t width = model.schema.target.outputs();
  Predictions predictions{.width = width, .values = std::vector<double>(features.rows() * width)};
  pool.for_chunks(features.rows(), kBlockRows, [&](size_t begin, size_t end) {
    Graph::Scratch scratch;
    const Matrix& block = model.graph.run(features.view().slice(begin, end - begin), scratch);
    for (size_t row = begin; row < end; ++row) {
      for (size_t k = 0; k < width; ++k)
        predictions.values[row * width + k] = block(row - begin, k);
    }
  });
  return predictions;
}

}  // namespace

size_t Predictions::best_class(size_t row) const {
  const std::span<const double> probabilities = (*this)[row];
  return static_cast<size_t>(std::ranges::max_element(probabilities) - probabilities.begin());
}

Model make_model(Schema schema, const StagePtr& output, FitReport report) {
  Encoder encoder(schema);
  return Model(std::make_shared<const Model::Parts>(std::move(schema), std::move(encoder),
                                                    Graph(output), std::move(report)));
}

Model::Model(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

const Schema& Model::schema() const { return parts_->schema; }

const FitReport& Model::report() const { return parts_->report; }

std::vector<std::string> Model::inputs() const {
  std::vector<std::string> names;
  for (const Encoder::Input& input : parts_->encoder.inputs()) names.push_back(input.column.name);
  return names;
}

Predictions Model::predict(const Table& table, const PredictOptions& options) const {
  ThreadPool pool(std::min(thread_count(options.threads), 1 + table.rows() / kBlockRows));
  TableEncoder encoder(parts_->encoder, options.spelling);
  const Matrix features = encoder.encode(table, pool);
  encoder.report(options.warn);
  return run_blocks(*parts_, features, pool);
}

void Model::predict(TableStream& stream,
                    const std::function<void(const Table&, const Predictions&)>& sink,
                    const PredictOptions& options) const {
  ThreadPool pool(thread_count(options.threads));
  TableEncoder encoder(parts_->encoder, options.spelling);
  while (const std::optional<Table> batch = stream.next()) {
    sink(*batch, run_blocks(*parts_, encoder.encode(*batch, pool), pool));
  }
  encoder.report(options.warn);
}

void Model::predict_row(std::span<const Cell> cells, std::span<double> out) const {
  if (out.size() != schema().target.outputs()) {
    reject("predict_row gives {} values, but got room for {}", schema().target.outputs(),
           out.size());
  }
  // Kept between calls, so that a prediction allocates nothing.
  thread_local Matrix features;
  thread_local Graph::Scratch scratch;
  features.reset(1, parts_->encoder.features());
  parts_->encoder.encode_row(cells, features.values());
  std::ranges::copy(parts_->graph.run(features.view(), scratch).values(), out.begin());
}

}  // namespace priorfit
