#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.h"
#include "priorfit/config.h"

namespace priorfit {

struct Interval {
  double low = 0;
  double high = 0;
};

struct Parameter {
  enum class Kind : uint8_t { kReal, kInteger, kFlag, kChoice, kText };
  /// The last two give zero half of the time.
  enum class Law : uint8_t { kDefault, kUniform, kLogUniform, kZeroOrUniform, kZeroOrLogUniform };

  std::string_view name;
  Kind kind = Kind::kReal;
  double fallback = 0;
  Interval valid{.low = 0, .high = 1};
  Law law = Law::kDefault;  ///< How a search draws it, from `searched`.
  Interval searched;
  std::string_view meaning;
  double step = 1;                     ///< Between the integers that a search draws.
  std::span<const char* const> words;  ///< Of a choice, whose value is a position among them.
};

/// A family's hyperparameters, described once for checking, sampling and the manual.
class Space {
 public:
  /// Throws InputError on checked values that do not go together.
  using Constraint = void (*)(const Params&);

  explicit Space(std::span<const Parameter> parameters, Constraint constraint = nullptr)
      : parameters_(parameters.begin(), parameters.end()), constraint_(constraint) {}

  /// The same values, typed. Throws InputError naming any that is unknown or out of range.
  Params check(const Params& params) const;
  /// A checked parameter's value, or its default. Flags are 0 and 1.
  double value(const Params& params, std::string_view name) const;
  Params sample(Random& random) const;
  std::string markdown() const;

 private:
  const Parameter& find(std::string_view name) const;

  std::vector<Parameter> parameters_;
  Constraint constraint_;
};

}  // namespace priorfit
