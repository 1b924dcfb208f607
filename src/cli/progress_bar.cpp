#include "cli/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <indicators/progress_bar.hpp>
#include <iostream>

#include "base/text.h"

namespace priorfit::cli {

namespace option = indicators::option;

ProgressBar::ProgressBar() {
  if (isatty(STDERR_FILENO) == 0) return;
  bar_ = std::make_unique<indicators::ProgressBar>(
      option::BarWidth{24}, option::PrefixText{"Fitting "}, option::ShowPercentage{true},
      option::Stream{std::cerr});
}

ProgressBar::~ProgressBar() {
  if (bar_) std::cerr << "\r\x1b[K" << std::flush;
}

void ProgressBar::update(const Progress& progress) {
  constexpr double kSecondsPerFrame = 0.1;
  if (!bar_ || since_drawn_.seconds() < kSecondsPerFrame) return;
  since_drawn_ = {};
  const std::string best =
      progress.best_loss ? fmt::format(", best loss {:.5g}", *progress.best_loss) : "";
  bar_->set_option(option::PostfixText{count_of(progress.trials, "trial") + best});
  // At 100 the bar would end its line, and could not be erased.
  bar_->set_progress(std::min<size_t>(99, static_cast<size_t>(100 * progress.fraction)));
}

}  // namespace priorfit::cli
