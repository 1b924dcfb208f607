#pragma once

#include <stdexcept>

namespace priorfit {

/// The caller's data or options cannot be used. The message names the cause and the place.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A fit was asked to stop before it had any model to return.
class Interrupted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace priorfit
