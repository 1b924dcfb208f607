#include "learners/shipped.h"

#include <map>
#include <string>
#include <utility>

#include "learners/portfolio_text.h"

namespace priorfit {

const Portfolio& shipped_portfolio(std::string_view family) {
  static const auto portfolios = [] {
    const std::map<std::string_view, std::string_view> texts{
#include "default_portfolios.inc"
    };
    std::map<std::string_view, Portfolio> parsed;
    for (const auto& [name, text] : texts) parsed[name] = parse_portfolio(text, std::string(name));
    return parsed;
  }();
  static const Portfolio none;
  const auto found = portfolios.find(family);
  return found == portfolios.end() ? none : found->second;
}

}  // namespace priorfit
