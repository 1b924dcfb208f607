#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"
#include "priorfit/config.h"

namespace priorfit {
namespace {

using Json = nlohmann::json;

ParamValue read_value(const Json& value) {
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number()) return value.get<double>();
  return value.get<std::string>();
}

Config read_config(const Json& entry) {
  Config config;
  for (const auto& [key, value] : entry.get_ref<const Json::object_t&>()) {
    if (key == "family") {
      config.family = value.get<std::string>();
    } else if (key == "params") {
      for (const auto& [name, param] : value.get_ref<const Json::object_t&>()) {
        config.params.emplace(name, read_value(param));
      }
    } else {
      reject("a config has the key '{}', but takes only 'family' and 'params'", key);
    }
  }
  return config;
}

}  // namespace

Portfolio read_portfolio(const std::filesystem::path& path) {
  const std::string text = read_file(path);
  Portfolio portfolio;
  try {
    const Json file = Json::parse(text);
    for (const Json& entry : file.at("configs").get_ref<const Json::array_t&>()) {
      portfolio.push_back(read_config(entry));
    }
  } catch (const Json::exception& error) {
    reject("{} is not a portfolio: {}", path.string(), error.what());
  } catch (const InputError& error) {
    reject("{}: {}", path.string(), error.what());
  }
  if (portfolio.empty()) reject("{}: the portfolio has no configs", path.string());
  return portfolio;
}

}  // namespace priorfit
