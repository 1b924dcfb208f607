#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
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

  /// The value that `share` of the law's draws lie below.
  ParamValue at(double share) const;
};

constexpr Parameter choice(std::string_view name, std::span<const char* const> words,
                           std::string_view fallback, std::string_view meaning,
                           Parameter::Law law = Parameter::Law::kDefault) {
  const Interval all{.low = 0, .high = static_cast<double>(words.size() - 1)};
  return {.name = name,
          .kind = Parameter::Kind::kChoice,
          .fallback = static_cast<double>(std::ranges::find(words, fallback) - words.begin()),
          .valid = all,
          .law = law,
          .searched = all,
          .meaning = meaning,
          .words = words};
}

/// A family's hyperparameters, described once for checking, sampling and the manual.
class Space {
 public:
  /// Throws InputError on checked values that do not go together.
  using Constraint = void (*)(const Params&);

  Space(std::initializer_list<std::span<const Parameter>> tables, Constraint constraint = nullptr);

  std::span<const Parameter> parameters() const { return parameters_; }
  /// Throws InputError if there is none of this name.
  const Parameter& find(std::string_view name) const;

  /// The same values, typed. Throws InputError naming any that is unknown or out of range.
  Params check(const Params& params) const;
  /// A checked parameter's value, or its default. Flags are 0 and 1.
  double value(const Params& params, std::string_view name) const;
  Params sample(Random& random) const;
  std::string markdown() const;

 private:
  std::vector<Parameter> parameters_;
  Constraint constraint_;
};

/// Checked hyperparameters, read by name and type.
struct ParamReader {
  const Space* space;
  const Params* params;

  template <typename T = double>
  T get(std::string_view name) const {
    const double value = space->value(*params, name);
    if constexpr (std::is_enum_v<T>) return static_cast<T>(static_cast<int>(value));
    return static_cast<T>(value);
  }
};

}  // namespace priorfit
