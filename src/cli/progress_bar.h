#pragma once

#include <memory>

#include "base/stopwatch.h"
#include "priorfit/fit.h"

namespace indicators {
class ProgressBar;
}

namespace priorfit::cli {

/// A bar on standard error, if that is a terminal. It erases itself.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(const Progress& progress);

 private:
  std::unique_ptr<indicators::ProgressBar> bar_;
  Stopwatch since_drawn_;
};

}  // namespace priorfit::cli
