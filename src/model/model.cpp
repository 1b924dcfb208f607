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

/// Some rows, as a model reads them.
struct Block {
  Matrix features;
  TextCells texts;

  void reset(const Encoder& encoder, size_t rows) {
    features.reset(rows, encoder.features());
    texts.clear();
  }
  void set_row(const Encoder& encoder, std::span<const Cell> cells, size_t row) {
    encoder.encode_row(cells, features, row);
    encoder.add_texts(cells, texts);
  }
  TextView text_view(const Encoder& encoder) const {
    return encoder.view_of(texts, features.rows());
  }

  /// Fills in the features that stand for texts, from `begin` to `end`.
  void summarize(const Model::Parts& model, size_t begin, size_t end, Graph::Scratch& scratch) {
    auto summary = model.summaries.begin();
    for (size_t i = 0; summary != model.summaries.end(); ++i) {
      const Encoder::Input& input = model.encoder.inputs()[i];
      if (input.column.summaries == 0) continue;
      const Matrix& values = (summary++)->run({.rows = end - begin}, scratch,
                                              text_view(model.encoder).slice(begin, end - begin));
      for (size_t k = 0; k < values.columns(); ++k) {
        std::ranges::copy(values.column(k), &features(begin, input.first_feature + k));
      }
    }
  }

  const Matrix& predict(const Model::Parts& model, size_t begin, size_t end,
                        Graph::Scratch& scratch) {
    summarize(model, begin, end, scratch);
    return model.graph.run(features.view().slice(begin, end - begin), scratch,
                           text_view(model.encoder).slice(begin, end - begin));
  }
};

Predictions run_blocks(const Model::Parts& model, Block all, ThreadPool& pool) {
  const size_t width = model.schema.target.outputs();
  Predictions predictions{.width = width,
                          .values = std::vector<double>(all.features.rows() * width),
                          .class_factors = model.schema.target.class_factors};
  pool.for_chunks(all.features.rows(), kBlockRows, [&](size_t begin, size_t end) {
    Graph::Scratch scratch;
    write_rows(all.predict(model, begin, end, scratch).view(), &predictions.values[begin * width]);
  });
  return predictions;
}

Block encode(const Model::Parts& model, const Table& table, const PredictOptions& options,
             ThreadPool& pool) {
  TableEncoder encoder(model.encoder, options.spelling);
  Block all{.features = encoder.encode(table, pool), .texts = model.encoder.texts_of(table)};
  encoder.report(options.warn);
  return all;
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

Model make_model(Schema schema, const StagePtr& output, FitReport report,
                 std::span<const StagePtr> summaries) {
  Encoder encoder(schema);
  return Model(std::make_shared<const Model::Parts>(
      std::move(schema), std::move(encoder), std::vector<Graph>(summaries.begin(), summaries.end()),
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
  Block block = encode(*parts_, table, options, pool);
  const Matrix& features = block.features;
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
    Graph::Scratch scratch;
    block.summarize(*parts_, begin, end, scratch);
    run_each_member(parts_->graph, features.view().slice(begin, end - begin),
                    block.text_view(parts_->encoder).slice(begin, end - begin), copy);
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
    sink(*batch, run_blocks(*parts_,
                            {.features = encoder.encode(*batch, pool),
                             .texts = parts_->encoder.texts_of(*batch)},
                            pool));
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
  std::ranges::copy(block.predict(*parts_, 0, 1, scratch).values(), out.begin());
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
        write_rows(block.predict(*parts_, 0, end - begin, scratch).view(), &out[begin * width]);
      });
}

}  // namespace priorfit
