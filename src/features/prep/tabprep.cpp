#include "features/prep/tabprep.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "features/sorted_sample.h"

namespace priorfit {
namespace {

ColumnProfile profile_of(uint32_t feature, size_t levels, std::span<const double> values) {
  const std::vector<double> sorted = sorted_sample(values);
  const auto missing =
      std::ranges::count_if(values, [](double value) { return std::isnan(value); });
  ColumnProfile profile{
      .feature = feature,
      .levels = levels,
      .missing_share = static_cast<double>(missing) / static_cast<double>(values.size())};
  size_t run = 0;
  size_t longest = 0;
  for (size_t i = 0; i < sorted.size(); ++i) {
    run = i > 0 && sorted[i] == sorted[i - 1] ? run + 1 : 1;
    longest = std::max(longest, run);
    profile.distinct += run == 1 ? 1 : 0;
    profile.integers = profile.integers && sorted[i] == std::floor(sorted[i]);
  }
  profile.commonest_share = (1 - profile.missing_share) * static_cast<double>(longest) /
                            static_cast<double>(std::max<size_t>(sorted.size(), 1));
  return profile;
}

}  // namespace

bool Prep::emit(Recipe recipe) const {
  std::vector<double> values(training.rows);
  recipe.compute(training, values);
  return sink(std::move(recipe), values);
}

size_t count_generated(const Schema& schema, const PrepOptions& options) {
  const std::vector<Feature> features = schema.features();
  const auto numbers = static_cast<size_t>(std::ranges::count(features, 0, &Feature::levels));
  const size_t categories = features.size() - numbers;
  const size_t outputs = schema.target.scores();
  const size_t encoded = categories +
                         std::min(options.interactions, categories * categories * categories / 6) +
                         options.subsets / 2;
  return numbers + std::min(options.arithmetic, 4 * numbers * numbers * numbers) +
         2 * std::min(options.group_pairs, numbers * categories) + outputs * encoded;
}

bool generate_columns(const Schema& schema, MatrixView training, const CategoryEncoder& encoder,
                      const PrepOptions& options, uint64_t seed, const ColumnSink& sink) {
  std::vector<ColumnProfile> profiles;
  for (const Feature& feature : schema.features()) {
    const auto index = static_cast<uint32_t>(profiles.size());
    profiles.push_back(profile_of(index, feature.levels, training.column(index)));
  }
  Random random(seed);
  const Prep prep{.training = training,
                  .profiles = profiles,
                  .encoder = &encoder,
                  .random = &random,
                  .sink = sink};
  for (const ColumnProfile& profile : profiles) {
    if (profile.levels == 0 && !prep.emit({.features = {profile.feature}})) return false;
  }
  return add_encodings(prep, options.interactions) && add_arithmetic(prep, options.arithmetic) &&
         add_group_statistics(prep, options.group_pairs) &&
         add_subset_encodings(prep, options.subsets);
}

}  // namespace priorfit
