#include "priorfit/model.h"

#include <algorithm>
#include <future>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/thread_pool.h"
#include "model/block.h"
#include "model/members.h"
#include "model/model_parts.h"

namespace priorfit {
namespace {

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

Model make_model(Schema schema, const StagePtr& output, FitReport report,
                 std::span<const StagePtr> summaries, std::optional<Spread> spread) {
  Encoder encoder(schema);
  return Model(std::make_shared<const Model::Parts>(
      std::move(schema), std::move(encoder), std::vector<Graph>(summaries.begin(), summaries.end()),
      Graph(output), std::move(report), std::move(spread)));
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
  Block block = Block::of(*parts_, table, options, pool);
  return predict_block(*parts_, block, pool, options.interval);
}

MemberPredictions Model::predict_members(const Table& table, const PredictOptions& options) const {
  ThreadPool pool(threads_for(table.rows(), options.threads));
  Block block = Block::of(*parts_, table, options, pool);
  MemberPredictions all{.weights = member_weights(parts_->graph),
                        .width = schema().target.outputs()};
  const size_t members = all.weights.size();
  all.values.resize(block.rows() * members * all.width);
  pool.for_chunks(block.rows(), kBlockRows, [&](size_t begin, size_t end) {
    const auto copy = [&](size_t member, size_t first_row, const Matrix& part) {
      for (size_t row = 0; row < part.rows(); ++row) {
        double* out = &all.values[((begin + first_row + row) * members + member) * all.width];
        for (size_t k = 0; k < all.width; ++k) out[k] = part(row, k);
      }
    };
    Graph::Scratch scratch;
    const auto [features, texts] = block.summarized(*parts_, begin, end, scratch);
    run_each_member(parts_->graph, features, texts, copy);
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
    Block block{.features = encoder.encode(*batch, pool),
                .texts = parts_->encoder.texts_of(*batch)};
    sink(*batch, predict_block(*parts_, block, pool, options.interval));
    batch = next.get();
  }
  encoder.report(options.warn);
}

void Model::predict_row(std::span<const Cell> cells, std::span<double> out) const {
  require_sizes(*parts_, 1, cells.size(), out.size());
  // Kept between calls, so that a prediction allocates nothing.
  thread_local Block block;
  thread_local Graph::Scratch scratch;
  block.reset(parts_->encoder, 1);
  block.set_row(parts_->encoder, cells, 0);
  std::ranges::copy(block.summarized(*parts_, 0, 1, scratch).run(parts_->graph, scratch).values(),
                    out.begin());
}

void Model::predict_rows(std::span<const Cell> cells, std::span<double> out, int threads) const {
  const Encoder& encoder = parts_->encoder;
  const size_t inputs = encoder.inputs().size();
  const size_t width = schema().target.outputs();
  const size_t rows = out.size() / width;
  require_sizes(*parts_, rows, cells.size(), out.size());
  ThreadPool(threads_for(rows, threads))
      .for_chunks(rows, kBlockRows, [&](size_t begin, size_t end) {
        Block block;
        block.reset(encoder, end - begin);
        for (size_t row = begin; row < end; ++row) {
          try {
            block.set_row(encoder, cells.subspan(row * inputs, inputs), row - begin);
          } catch (const InputError& error) {
            reject("row {}, {}", row + 1, error.what());
          }
        }
        Graph::Scratch scratch;
        const BlockView all = block.summarized(*parts_, 0, end - begin, scratch);
        write_rows(all.run(parts_->graph, scratch).view(), &out[begin * width]);
      });
}

}  // namespace priorfit
