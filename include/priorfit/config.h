#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace priorfit {

/// A hyperparameter's value. Text such as "0.1" or "true" is converted when a fit starts.
using ParamValue = std::variant<bool, double, std::string>;
using Params = std::map<std::string, ParamValue, std::less<>>;

std::string to_text(const ParamValue& value);

/// A model family and the hyperparameters that differ from its defaults.
struct Config {
  std::string family = "gbdt";
  Params params;

  bool operator==(const Config&) const = default;
};

/// Configurations in the order in which they are worth fitting.
using Portfolio = std::vector<Config>;

/// Reads a portfolio from JSON: {"configs": [{"family": "gbdt", "params": {...}}, ...]}.
Portfolio read_portfolio(const std::filesystem::path& path);

/// A Markdown table of a family's hyperparameters, with their defaults, ranges and meanings.
std::string describe_hyperparameters(const std::string& family);

}  // namespace priorfit
