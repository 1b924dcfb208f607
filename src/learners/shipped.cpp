#include "learners/shipped.h"

#include <map>
#include <mutex>
#include <string>

#include "learners/portfolio_text.h"

namespace priorfit {

std::string_view shipped_file(std::string_view name) {
  static const std::map<std::string_view, std::string_view> texts{
#include "shipped_files.inc"
  };
  const auto found = texts.find(name);
  return found == texts.end() ? "" : found->second;
}

const Portfolio& shipped_portfolio(std::string_view family) {
  static std::mutex mutex;
  static std::map<std::string, Portfolio> parsed;
  const std::scoped_lock lock(mutex);
  const auto [entry, fresh] = parsed.try_emplace(std::string(family));
  const std::string_view text = shipped_file(entry->first + "/default.json");
  if (fresh && !text.empty()) entry->second = parse_portfolio(text, entry->first);
  return entry->second;
}

}  // namespace priorfit
