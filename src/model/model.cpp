#include "priorfit/model.h"

#include <algorithm>
#include <future>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/thread_pool.h"
#include "model/members.h"
#include "model/model_parts.h"

namespace priorfit {
namespace {

/// Rows that pass through the graph together: enough to repay reading each tree, few enough that
/// their bins stay in the cache.
constexpr size_t kBlockRows = 1024;

void predict_block(const Graph& graph, MatrixView features, double* out) {
  Graph::Scratch scratch;
  write_rows(graph.run(features, scratch).view(), out);
}

Predictions run_blocks(const Model::Parts& model, const Matrix& features, ThreadPool& pool) {
  const size_t width = model.schema.target.outputs();
  Predictions predictions{.width = width,
                          .values = std::vector<double>(features.rows() * width),
                          .class_factors = model.schema.target.class_factors};
  pool.for_chunks(features.rows(), kBlockRows, [&](size_t begin, size_t end) {
    predict_block(model.graph, features.view().slice(begin, end - begin),
                  &predictions.values[begin * width]);
  });
  return predictions;
}

Matrix encode(const Model::Parts& model, const Table& table, const PredictOptions& options,
              ThreadPool& pool) {
  TableEncoder encoder(model.encoder, options.spelling);
  Matrix features = encoder.encode(table, pool);
  encoder.report(options.warn);
  return features;
}

/// No more than there are blocks: starting a thread takes longer than a small prediction.
size_t threads_for(size_t rows, int option) {
  return std::min(thread_count(option), 1 + rows / kBlockRows);
}

void require_sizes(const Model::Parts& model, size_t rows, size_t cells, size_t values) {
  const size_t inputs = model.encoder.inputs().size();
  const size_t outputs = model.schema.target.outputs();
  if (cells != rows * inputs || values != rows * outputs) {
    reject("a row has {} values in and {} out, but there are {} in and room for {} out", inputs,
           outputs, cells, values);
  }
}

}  // namespace

size_t Predictions::best_class(size_t row) const {
  return choose_class((*this)[row], class_factors);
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
  ThreadPool pool(threads_for(table.rows(), options.threads));
  return run_blocks(*parts_, encode(*parts_, table, options, pool), pool);
}

MemberPredictions Model::predict_members(const Table& table, const PredictOptions& options) const {
  ThreadPool pool(threads_for(table.rows(), options.threads));
  const Matrix features = encode(*parts_, table, options, pool);
  MemberPredictions all{.weights = member_weights(parts_->graph),
                        .width = schema().target.outputs()};
  const size_t members = all.weights.size();
  all.values.resize(features.rows() * members * all.width);
  pool.for_chunks(features.rows(), kBlockRows, [&](size_t begin, size_t end) {
    const auto copy = [&](size_t member, size_t first_row, const Matrix& part) {
      for (size_t row = 0; row < part.rows(); ++row) {
        double* out = &all.values[((begin + first_row + row) * members + member) * all.width];
        for (size_t k = 0; k < all.width; ++k) out[k] = part(row, k);
      }
    };
    run_each_member(parts_->graph, features.view().slice(begin, end - begin), copy);
  });
  return all;
}

void Model::predict(TableStream& stream,
                    const std::function<void(const Table&, const Predictions&)>& sink,
                    const PredictOptions& options) const {
  ThreadPool pool(thread_count(options.threads));
  TableEncoder encoder(parts_->encoder, options.spelling);
  // Given a second core, the next batch is read while this one is predicted.
  const std::launch reading = pool.size() > 1 ? std::launch::async : std::launch::deferred;
  for (std::optional<Table> batch = stream.next(); batch;) {
    auto next = std::async(reading, [&stream] { return stream.next(); });
    sink(*batch, run_blocks(*parts_, encoder.encode(*batch, pool), pool));
    batch = next.get();
  }
  encoder.report(options.warn);
}

void Model::predict_row(std::span<const Cell> cells, std::span<double> out) const {
  require_sizes(*parts_, 1, cells.size(), out.size());
  // Kept between calls, so that a prediction allocates nothing.
  thread_local Matrix features;
  thread_local Graph::Scratch scratch;
  features.reset(1, parts_->encoder.features());
  parts_->encoder.encode_row(cells, features, 0);
  std::ranges::copy(parts_->graph.run(features.view(), scratch).values(), out.begin());
}

void Model::predict_rows(std::span<const Cell> cells, std::span<double> out, int threads) const {
  const Encoder& encoder = parts_->encoder;
  const size_t inputs = encoder.inputs().size();
  const size_t width = schema().target.outputs();
  const size_t rows = out.size() / width;
  require_sizes(*parts_, rows, cells.size(), out.size());
  ThreadPool(threads_for(rows, threads))
      .for_chunks(rows, kBlockRows, [&](size_t begin, size_t end) {
        Matrix features(end - begin, encoder.features());
        for (size_t row = begin; row < end; ++row) {
          try {
            encoder.encode_row(cells.subspan(row * inputs, inputs), features, row - begin);
          } catch (const InputError& error) {
            reject("row {}, {}", row + 1, error.what());
          }
        }
        predict_block(parts_->graph, features.view(), &out[begin * width]);
      });
}

}  // namespace priorfit
