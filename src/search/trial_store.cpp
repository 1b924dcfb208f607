#include "search/trial_store.h"

#include <xxhash.h>

#include <cstring>
#include <fstream>
#include <ranges>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "model/description.h"
#include "model/model_parts.h"

namespace priorfit {
namespace {

namespace fs = std::filesystem;

constexpr int kRunFormat = 1;
constexpr const char* kLog = "trials.jsonl";

template <typename Items>
uint64_t hash_into(uint64_t hash, const Items& items) {
  const auto bytes = std::as_bytes(std::span(items));
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash);
}

uint64_t fingerprint_of(const Setup& setup) {
  const Dataset& data = setup.data;
  uint64_t hash = derive_seed(setup.options->seed, kLearnerVersion);
  hash = hash_into(hash_into(hash, data.features.values()), data.labels.values);
  hash = hash_into(hash_into(hash_into(hash, data.labels.weights), data.groups), data.times);
  for (const Feature& feature : data.schema.features()) hash = derive_seed(hash, feature.levels);
  for (size_t cell = 0; cell < data.texts.size(); ++cell) hash = hash_into(hash, data.texts[cell]);
  for (const Fold& fold : setup.split.folds) {
    hash = hash_into(hash_into(hash, fold.training), fold.validation);
  }
  const TargetSchema& target = data.schema.target;
  return hash_into(hash, fmt::format("{} {} {}", setup.metric->name, name_of(target.task),
                                     target.positive_class));
}

}  // namespace

TrialStore::TrialStore(fs::path folder, const Setup& setup)
    : folder_(std::move(folder)), setup_(&setup), fingerprint_(fingerprint_of(setup)) {
  if (folder_.empty()) return;
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) reject("cannot write {}: {}", folder_.string(), error.message());
  if (fs::exists(folder_ / kLog)) read_log();
}

void TrialStore::read_log() {
  const fs::path path = folder_ / kLog;
  std::string text = read_file(path);
  const size_t size = text.size();
  // A kill may have torn the last line. Any other text is not ours to cut.
  constexpr std::string_view kOpening = R"({"family":)";
  const size_t last_line = text.rfind('\n') + 1;
  if (kOpening.starts_with(text.substr(last_line, kOpening.size()))) text.resize(last_line);
  size_t number = 0;
  for (const auto line : std::views::split(text, '\n')) {
    ++number;
    if (line.empty()) continue;
    try {
      const Json record = Json::parse(line.begin(), line.end());
      if (record.at("format") > kRunFormat) {
        reject("{} was written by a newer priorfit", path.string());
      }
      const bool failed = !record.at("error").is_null();
      reports_[record.at("key")] = {
          .validation_loss = failed ? std::nan("") : record.at("validation_loss").get<double>(),
          .rounds = record.at("rounds"),
          .work = record.at("work"),
          .finished = !failed,
          .error = failed ? record.at("error") : ""};
    } catch (const Json::exception& error) {
      reject("{}, line {}: it is not a trial's record: {}", path.string(), number, error.what());
    }
  }
  if (text.size() < size) fs::resize_file(path, text.size());
}

std::string TrialStore::key(const Config& config, double row_share) const {
  const std::string text =
      fmt::format("{} {} {}", config.family, to_line(describe(config.params)), row_share);
  return fmt::format("{:016x}", hash_into(fingerprint_, text));
}

std::optional<TrialReport> TrialStore::find(const std::string& key) const {
  const auto found = reports_.find(key);
  return found == reports_.end() ? std::nullopt : std::optional(found->second);
}

Snapshot TrialStore::load(const std::string& key) const {
  if (folder_.empty()) return {};
  try {
    const std::string stored = read_file(folder_ / (key + ".f64"));
    Snapshot snapshot{
        .member = priorfit::load(folder_ / (key + ".pfit")).parts().graph.steps().back().stage,
        .predictions = Matrix(setup_->labels.size(), setup_->data.schema.target.outputs())};
    if (stored.size() != snapshot.predictions.values().size_bytes()) return {};
    std::memcpy(snapshot.predictions.values().data(), stored.data(), stored.size());
    return snapshot;
  } catch (const InputError&) {
    return {};  // The trial runs again.
  }
}

void TrialStore::add(const std::string& key, const TrialResult& result, const Params& proposed,
                     double fidelity) {
  const bool known = !reports_.insert_or_assign(key, result.report).second;
  if (folder_.empty()) return;
  if (result.snapshot.member) {
    const std::span<const double> values = result.snapshot.predictions.values();
    write_file(folder_ / (key + ".f64"),
               {reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    FitReport alone{.metric = std::string(setup_->metric->name),
                    .validation = setup_->split.description,
                    .validation_loss = result.report.validation_loss,
                    .rows = setup_->data.training_rows,
                    .seed = setup_->options->seed,
                    .trials = {result.report}};
    alone.trials.front().weight = 1;
    make_model(setup_->data.schema, result.snapshot.member, std::move(alone), setup_->summaries)
        .save(folder_ / (key + ".pfit"));
  }
  if (known) return;
  Json record = describe(result.report);
  record.erase("weight");
  record.update({{"format", kRunFormat},
                 {"key", key},
                 {"proposed", describe(proposed)},
                 {"fidelity", fidelity},
                 {"metric", setup_->metric->name}});
  std::ofstream log(folder_ / kLog, std::ios::app);
  if (!(log << to_line(record) << std::flush)) reject("cannot write {}", (folder_ / kLog).string());
}

}  // namespace priorfit
