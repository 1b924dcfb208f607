#include "model/block.h"

#include <algorithm>

#include "base/error.h"

namespace priorfit {
namespace {

const Spread& spread_of(const Model::Parts& model) {
  if (model.schema.target.task != Task::kRegression) {
    reject(
        "--interval is for regression, but this model is {}; its probabilities say how sure it is",
        name_of(model.schema.target.task));
  }
  if (!model.spread) reject("this model has no intervals; fit it again, as with --from");
  return *model.spread;
}

}  // namespace

Block Block::of(const Model::Parts& model, const Table& table, const PredictOptions& options,
                ThreadPool& pool) {
  TableEncoder encoder(model.encoder, options.spelling);
  Block all{.features = encoder.encode(table, pool), .texts = model.encoder.texts_of(table)};
  encoder.report(options.warn);
  return all;
}

void Block::reset(const Encoder& encoder, size_t rows) {
  features.reset(rows, encoder.features());
  texts.clear();
}

void Block::set_row(const Encoder& encoder, std::span<const Cell> cells, size_t row) {
  encoder.encode_row(cells, features, row);
  encoder.add_texts(cells, texts);
}

BlockView Block::view(const Encoder& encoder, size_t begin, size_t end) const {
  return {.features = features.view().slice(begin, end - begin),
          .texts = encoder.view_of(texts, rows()).slice(begin, end - begin)};
}

BlockView Block::summarized(const Model::Parts& model, size_t begin, size_t end,
                            Graph::Scratch& scratch) {
  const BlockView stretch = view(model.encoder, begin, end);
  auto summary = model.summaries.begin();
  for (size_t i = 0; summary != model.summaries.end(); ++i) {
    const Encoder::Input& input = model.encoder.inputs()[i];
    if (input.column.summaries == 0) continue;
    const Matrix& values = stretch.run(*summary++, scratch);
    for (size_t k = 0; k < values.columns(); ++k) {
      std::ranges::copy(values.column(k), &features(begin, input.first_feature + k));
    }
  }
  return stretch;
}

Predictions predict_block(const Model::Parts& model, Block& block, ThreadPool& pool,
                          std::optional<double> interval) {
  const size_t width = model.schema.target.outputs();
  Predictions predictions{.width = width,
                          .values = std::vector<double>(block.rows() * width),
                          .class_factors = model.schema.target.class_factors};
  Spread::Reach reach;
  if (interval) {
    reach = spread_of(model).reach(*interval);
    predictions.bounds.emplace(2 * block.rows());
  }
  pool.for_chunks(block.rows(), kBlockRows, [&](size_t begin, size_t end) {
    Graph::Scratch scratch;
    const BlockView stretch = block.summarized(model, begin, end, scratch);
    const std::span values(&predictions.values[begin * width], (end - begin) * width);
    write_rows(stretch.run(model.graph, scratch).view(), values.data());
    if (!predictions.bounds) return;
    spread_of(model).bound(stretch.features, values, reach, scratch,
                           &(*predictions.bounds)[2 * begin]);
  });
  return predictions;
}

}  // namespace priorfit
