#include "search/footprint.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <vector>

#include <fmt/ranges.h>
#include "base/error.h"
#include "base/stopwatch.h"
#include "metrics/samples.h"
#include "model/model_parts.h"

namespace priorfit {

Footprint::Footprint(const FitOptions& options, const Dataset& data)
    : options_(&options), data_(&data) {
  if (options.max_latency && (*options.max_latency <= 0 || !std::isfinite(*options.max_latency))) {
    reject("--max-latency must be more than zero, but is {}", *options.max_latency);
  }
  if (options.max_size == 0) reject("--max-size must be more than zero");
}

double Footprint::row_seconds(std::span<const Graph* const> graphs) const {
  constexpr size_t kRows = 24;
  const Rows rows = thinned(data_->training_rows, kRows);
  const Matrix features = data_->features.take(rows);
  Graph::Scratch scratch;
  std::array<double, 3> passes{};  // The median leaves out the cold one.
  for (double& seconds : passes) {
    const Stopwatch clock;
    for (size_t i = 0; i < rows.size(); ++i) {
      for (const Graph* graph : graphs) {
        graph->run(features.view().slice(i, 1), scratch, data_->text_view().slice(rows[i], 1));
      }
    }
    seconds = clock.seconds() / static_cast<double>(rows.size());
  }
  std::ranges::sort(passes);
  constexpr double kColderCache = 1.2;  // A service sees more rows than these few.
  return kColderCache * passes[1];
}

double Footprint::row_seconds(const Model& model) const {
  constexpr double kCellSeconds = 30e-9;
  std::vector<const Graph*> graphs{&model.parts().graph};
  for (const Graph& summary : model.parts().summaries) graphs.push_back(&summary);
  return row_seconds(graphs) + kCellSeconds * static_cast<double>(data_->features.columns());
}

double Footprint::load_of(const StagePtr& member) const {
  if (!limited()) return 0;
  const Graph graph(member);
  const auto& [latency, size] = std::tie(options_->max_latency, options_->max_size);
  return std::max(latency ? row_seconds(std::array{&graph}) / *latency : 0,
                  size ? static_cast<double>(stored_size(graph)) / static_cast<double>(*size) : 0);
}

double Footprint::load_of(const Model& model) const {
  const auto& [latency, size] = std::tie(options_->max_latency, options_->max_size);
  return std::max(
      latency ? row_seconds(model) / *latency : 0,
      size ? static_cast<double>(model.to_bytes().size()) / static_cast<double>(*size) : 0);
}

void Footprint::refuse(const Model& smallest) const {
  std::vector<const char*> limits;
  if (options_->max_latency) limits.push_back("--max-latency");
  if (options_->max_size) limits.push_back("--max-size");
  reject("no model is within {}: the least takes {:.1f} us for a row, in a file of {} KB",
         fmt::join(limits, " and "), 1e6 * row_seconds(smallest),
         divide_up(smallest.to_bytes().size(), size_t{1000}));
}

}  // namespace priorfit
