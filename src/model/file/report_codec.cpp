#include <string>
#include <variant>

#include "model/file/codecs.h"

namespace priorfit {
namespace {

Offset<fb::Param> write_param(Builder& builder, const std::string& name, const ParamValue& value) {
  const auto stored_name = builder.CreateSharedString(name);
  const auto* text = std::get_if<std::string>(&value);
  const auto stored_text = text != nullptr ? builder.CreateSharedString(*text) : 0;
  fb::ParamBuilder param(builder);
  param.add_name(stored_name);
  param.add_text(stored_text);
  if (const bool* flag = std::get_if<bool>(&value)) param.add_flag(*flag);
  if (const double* number = std::get_if<double>(&value)) param.add_number(*number);
  return param.Finish();
}

ParamValue read_param(const fb::Param& param) {
  if (const auto flag = param.flag()) return *flag;
  if (const auto number = param.number()) return *number;
  return flatbuffers::GetString(param.text());
}

Offset<fb::Trial> write_trial(Builder& builder, const TrialReport& trial) {
  const auto family = builder.CreateSharedString(trial.config.family);
  const auto params = write_list(builder, trial.config.params, [&](const auto& param) {
    return write_param(builder, param.first, param.second);
  });
  const auto error = builder.CreateSharedString(trial.error);
  return fb::CreateTrial(builder, family, params, trial.validation_loss, trial.weight, trial.rounds,
                         trial.work, trial.finished, error);
}

TrialReport read_trial(const fb::Trial& stored) {
  TrialReport trial{.config = {.family = stored.family()->str()},
                    .validation_loss = stored.validation_loss(),
                    .weight = stored.weight(),
                    .rounds = stored.rounds(),
                    .work = stored.work(),
                    .finished = stored.finished(),
                    .error = stored.error()->str()};
  for (const fb::Param* param : *stored.params()) {
    trial.config.params.emplace(param->name()->str(), read_param(*param));
  }
  return trial;
}

Offset<fb::Assessment> write_assessment(Builder& builder, const Assessment& assessment) {
  std::vector<fb::ValidationBin> bins;
  bins.reserve(assessment.bins.size());
  for (const auto& [share, predicted, actual, low, high] : assessment.bins) {
    bins.emplace_back(share, predicted, actual, low, high);
  }
  std::vector<fb::Confusion> confusions;
  confusions.reserve(assessment.confusions.size());
  for (const auto& [actual, predicted, share] : assessment.confusions) {
    confusions.emplace_back(actual, predicted, share);
  }
  return fb::CreateAssessmentDirect(builder, assessment.blend_loss, assessment.low, assessment.high,
                                    assessment.baseline_loss, &bins, &confusions);
}

Assessment read_assessment(const fb::Assessment& stored, size_t classes) {
  Assessment assessment{.blend_loss = stored.blend_loss(),
                        .low = stored.low(),
                        .high = stored.high(),
                        .baseline_loss = stored.baseline_loss()};
  for (const fb::ValidationBin& bin : read_vector(stored.bins())) {
    assessment.bins.push_back({.share = bin.share(),
                               .predicted = bin.predicted(),
                               .actual = bin.actual(),
                               .low = bin.low(),
                               .high = bin.high()});
  }
  for (const fb::Confusion& cell : read_vector(stored.confusions())) {
    require_intact(cell.actual() < classes && cell.predicted() < classes,
                   "it confuses classes that it lacks");
    assessment.confusions.push_back(
        {.actual = cell.actual(), .predicted = cell.predicted(), .share = cell.share()});
  }
  return assessment;
}

Offset<fb::Protocol> write_protocol(Builder& builder, const Protocol& protocol) {
  const auto name = [](const std::optional<std::string>& column) {
    return column ? column->c_str() : nullptr;
  };
  return fb::CreateProtocolDirect(builder, protocol.folds, protocol.refit, name(protocol.group),
                                  name(protocol.order_by), name(protocol.weight));
}

Protocol read_protocol(const fb::Protocol& stored) {
  const auto name = [](const flatbuffers::String* column) {
    return column != nullptr ? std::optional(column->str()) : std::nullopt;
  };
  return {.folds = stored.folds(),
          .refit = stored.refit(),
          .group = name(stored.group()),
          .order_by = name(stored.order_by()),
          .weight = name(stored.weight())};
}

}  // namespace

Offset<fb::Report> write_report(Builder& builder, const FitReport& report) {
  const auto metric = builder.CreateString(report.metric);
  const auto validation = builder.CreateString(report.validation);
  const auto trials = write_list(builder, report.trials, [&](const TrialReport& trial) {
    return write_trial(builder, trial);
  });
  const auto choice = builder.CreateString(report.choice);
  const auto assessment = report.assessment ? write_assessment(builder, *report.assessment) : 0;
  const auto protocol = write_protocol(builder, report.protocol);
  const auto leaks = builder.CreateVectorOfStrings(report.leaks);
  return fb::CreateReport(builder, metric, validation, report.validation_loss, report.rows,
                          report.seed, report.interrupted, trials, choice, assessment, protocol,
                          leaks);
}

FitReport read_report(const fb::Report& stored, const TargetSchema& target) {
  FitReport report{.metric = stored.metric()->str(),
                   .validation = stored.validation()->str(),
                   .validation_loss = stored.validation_loss(),
                   .rows = stored.rows(),
                   .seed = stored.seed(),
                   .interrupted = stored.interrupted(),
                   .choice = flatbuffers::GetString(stored.choice()),
                   .leaks = read_strings(stored.leaks())};
  if (const auto* assessment = stored.assessment()) {
    report.assessment = read_assessment(*assessment, target.classes.size());
  }
  if (const auto* protocol = stored.protocol()) report.protocol = read_protocol(*protocol);
  for (const fb::Trial* trial : *stored.trials()) report.trials.push_back(read_trial(*trial));
  return report;
}

}  // namespace priorfit
