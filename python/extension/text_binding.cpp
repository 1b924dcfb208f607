#include <nanobind/stl/array.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <map>

#include "arrays.h"
#include "bindings.h"
#include "learners/text/spaces.h"
#include "options.h"
#include "search/text/expert.h"

namespace priorfit::python {
namespace {

/// Each entry's value and column, where each row starts among them, and each column's term.
nb::tuple tfidf(const std::vector<std::string_view>& documents, const nb::dict& given,
                int threads) {
  if (documents.empty()) reject("there are no documents");
  const Params params = simple_text_space().check(to_params(given));
  const TfidfParams read = read_tfidf_params({.space = &simple_text_space(), .params = &params}, 1);
  Dataset data{.schema = {.columns = {{.type = ColumnType::kText}}},
               .labels = {.values = std::vector<double>(documents.size())},
               .training_rows = documents.size()};
  for (const std::string_view document : documents) data.texts.push_back(document);
  ThreadPool pool(thread_count(threads));
  const Tfidf matrix = TextCache(data, pool).tfidf(read.analyzers, read.vocabulary);
  std::vector<std::string> terms;
  for (size_t i = 0; i < read.analyzers.size(); ++i) {
    std::map<uint64_t, std::string> spellings;
    for (const std::string_view document : documents) read.analyzers[i].spell(document, spellings);
    for (const uint64_t hash :
         std::get<Vocabulary>(matrix.vocabularies[i]->operation).terms.keys()) {
      terms.push_back(spellings.at(hash));
    }
  }
  std::vector<float> values;
  std::vector<int64_t> columns;
  std::vector<int64_t> starts{0};
  for (size_t row = 0; row < documents.size(); ++row) {
    for (const Entry& entry : matrix.rows[row]) {
      values.push_back(entry.value);
      columns.push_back(entry.column);
    }
    starts.push_back(std::ssize(values));
  }
  return nb::make_tuple(to_array(std::move(values)), to_array(std::move(columns)),
                        to_array(std::move(starts)), terms);
}

TextProfile profile(const Table& table, const nb::dict& given) {
  const FitOptions options = to_options(OptionReader(given));
  const nb::gil_scoped_release unlocked;
  ThreadPool pool(thread_count(options.threads));
  return profile_texts(make_dataset(table, options, {}, pool, TextUse::kTextOnly), pool);
}

double train(QNetwork& network, const std::vector<std::tuple<TextProfile, size_t, double>>& given,
             size_t steps, uint64_t seed) {
  if (given.empty()) reject("there is nothing to train on");
  std::vector<Episode> replay;
  for (const auto& [state, tier, reward] : given) {
    if (tier >= kTiers.size()) reject("there is no tier {}", tier);
    replay.push_back({.state = state, .tier = tier, .reward = reward});
  }
  return network.train(replay, steps, seed);
}

}  // namespace

void bind_text(nb::module_& module) {
  module.attr("tiers") = std::vector<std::string>(kTiers.begin(), kTiers.end());
  module.attr("meta_features") = kMetaFeatures;
  module.def("parse_duration", [](std::string_view text) { return parse_duration(text); });
  module.def("tfidf", tfidf);
  module.def("profile_texts", profile);
  nb::class_<QNetwork>(module, "QNetwork")
      .def(nb::init<const std::vector<TextProfile>&, uint64_t>())
      .def_static("from_json", [](const std::string& text) { return QNetwork(Json::parse(text)); })
      .def("values", &QNetwork::values)
      .def("train", train)
      .def("to_json", [](const QNetwork& network) { return to_line(network.to_json()); });
}

}  // namespace priorfit::python
