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

}  // namespace

Offset<fb::Report> write_report(Builder& builder, const FitReport& report) {
  const auto metric = builder.CreateString(report.metric);
  const auto validation = builder.CreateString(report.validation);
  const auto trials = write_list(builder, report.trials, [&](const TrialReport& trial) {
    return write_trial(builder, trial);
  });
  const auto choice = builder.CreateString(report.choice);
  return fb::CreateReport(builder, metric, validation, report.validation_loss, report.rows,
                          report.seed, report.interrupted, trials, choice);
}

FitReport read_report(const fb::Report& stored) {
  FitReport report{.metric = stored.metric()->str(),
                   .validation = stored.validation()->str(),
                   .validation_loss = stored.validation_loss(),
                   .rows = stored.rows(),
                   .seed = stored.seed(),
                   .interrupted = stored.interrupted(),
                   .choice = flatbuffers::GetString(stored.choice())};
  for (const fb::Trial* trial : *stored.trials()) report.trials.push_back(read_trial(*trial));
  return report;
}

}  // namespace priorfit
