#include "search/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/random.h"
#include "learners/families.h"

namespace priorfit {
namespace {

/// Long enough to repay waiting for a step's slowest task, short enough to show progress.
constexpr double kStepWork = 0.06;
constexpr double kUnlimited = std::numeric_limits<double>::infinity();
constexpr size_t kMaxRunning = 8;
constexpr size_t kMaxCandidates = 64;
constexpr size_t kFewCandidates = 4;

/// From this size, the copies that learners keep of a table cost more in memory than in time.
constexpr size_t kLargeTableBytes = 100 * kMegabyte;

/// Runs `action`; an exception becomes `error`, which fails one trial rather than the fit.
template <typename Action>
void attempt(std::string& error, const Action& action) {
  try {
    if (error.empty()) action();
  } catch (const std::exception& exception) {
    error = exception.what();
  }
}

class Schedule {
 public:
  Schedule(const Problem& problem, Lineup lineup, Budget budget, const Judge& judge, uint64_t seed,
           const FitHooks& hooks, size_t earlier_trials)
      : problem_(problem),
        lineup_(std::move(lineup)),
        budget_(budget),
        judge_(&judge),
        seed_(seed),
        hooks_(&hooks),
        earlier_trials_(earlier_trials) {}

  std::vector<TrialResult> run() && {
    while (!over()) {
      while (running_.size() < width() && !lineup_.ended() && !over()) start_next();
      step();
      std::erase_if(running_, [&](Running& running) {
        const bool ended =
            !running.error.empty() || running.trial->finished() ||
            (running.trial->has_model() && running.trial->work() > running.most_work);
        if (ended) conclude(running);
        return ended;
      });
      reserve_for_the_model();
      watch_memory();
      report_progress();
    }
    if (out_of_room_ && hooks_->warn)
      hooks_->warn("the search ended early, to stay within the memory limit");
    for (Running& running : running_) conclude(running);
    std::erase_if(results_, [](const TrialResult& result) {
      return result.report.rounds == 0 && result.report.error.empty();
    });
    return std::move(results_);
  }

 private:
  struct FamilyState {
    std::unique_ptr<Learner> learner;
    // Of its trials that gave a model. They start equal, so that their ratio corrects nothing.
    double work = 1e-9;
    double estimate = 1e-9;
  };

  struct Running {
    size_t position = 0;
    FamilyState* family = nullptr;
    double estimate = 0;
    double most_work = kUnlimited;
    std::unique_ptr<Trial> trial;
    std::string error;
  };

  /// However short the budget, a fit goes on until it has something to return.
  bool has_model() const {
    return budget_.stop().binding || progress_.best_loss ||
           std::ranges::any_of(running_, [](const Running& running) {
             return running.trial && running.trial->has_model();
           });
  }

  bool over() const {
    if (running_.empty() && lineup_.ended()) return true;
    return budget_.stop().requested() || (has_model() && (budget_.exhausted() || out_of_room_));
  }

  bool large() const { return problem_.data->features.values().size_bytes() > kLargeTableBytes; }

  /// Frees what idle learners keep.
  void evict_learners() {
    for (auto& [family, state] : families_) {
      if (std::ranges::count(running_, &state, &Running::family) == 0) state.learner.reset();
    }
    return_freed_memory();
  }

  /// Ends the search while the model can still be saved.
  void watch_memory() {
    if (!problem_.room.limit.nearly_reached()) return;
    cramped_ = true;
    evict_learners();
    out_of_room_ = problem_.room.limit.nearly_reached();
  }

  /// Running several trials at once feeds more cores, but the budget's end cuts them all short.
  size_t width() const {
    if (finished_ == 0 || large() || cramped_) return 1;
    constexpr double kTrialsLeftPerRunning = 6;
    const double trials_left = budget_.left() * static_cast<double>(finished_) / finished_work_;
    return static_cast<size_t>(
        std::clamp<double>(trials_left / kTrialsLeftPerRunning, 1, kMaxRunning));
  }

  /// Fits `config` to what is left of the budget, and returns the most work that it may take; or
  /// nothing if it is not worth starting.
  std::optional<double> adapt(const Family& family, Config& config) {
    const FamilyState& state = families_[&family];
    // Among several families, the first may take half of what is left, and the others a little over
    // their share.
    const double share = std::min(1.0, lineup_.share() * 1.5);
    const double allowed =
        std::max(budget_.left(), 1e-3) * (results_.empty() ? std::max(share, 0.5) : share);
    const auto shortfall = [&] {
      return state.work / state.estimate * estimate_work(problem_, config) / allowed;
    };
    if (shortfall() > 1) config.params = family.hasten(config.params, shortfall());
    // Even a trial that is cut short must first prepare its features, which nothing can stop.
    constexpr double kHopeless = 2;
    if (has_model() && shortfall() > kHopeless) return std::nullopt;
    // Where the estimate is far out, the other families must still get their turns.
    constexpr double kOverrun = 1.3;
    return share < 1 ? kOverrun * allowed * std::max(1.0, shortfall()) : kUnlimited;
  }

  void start_next() {
    Config config = lineup_.next(*problem_.data);
    const Family& family = find_family(config.family);
    const std::optional<double> most_work = lineup_.adaptable()
                                                ? adapt(family, config)
                                                : lineup_.most_work(problem_.data->training_rows);
    if (!most_work) return;
    const size_t position = results_.size();
    FamilyState& state = families_[&family];
    Running running{.position = position,
                    .family = &state,
                    .estimate = estimate_work(problem_, config),
                    .most_work = *most_work};
    TrialResult result{.report = {.config = config}, .position = position};
    attempt(running.error, [&] {
      try {
        running.trial = start(family, config, derive_seed(seed_, position));
      } catch (const OutOfRoom&) {
        result.out_of_room = true;
        throw;
      }
    });
    // A built-in config that is too large is passed over, as one that is too slow is.
    if (result.out_of_room && lineup_.adaptable() && position > 0) return;
    results_.push_back(std::move(result));
    running_.push_back(std::move(running));
  }

  std::unique_ptr<Trial> start(const Family& family, const Config& config, uint64_t seed) {
    FamilyState& state = families_[&family];
    const auto begin = [&] {
      if (!state.learner) state.learner = family.make_learner(problem_);
      return state.learner->start(config.params, seed);
    };
    if (large()) evict_learners();
    try {
      return begin();
    } catch (const OutOfRoom&) {
      if (large()) throw;
      cramped_ = true;
      evict_learners();
      return begin();
    }
  }

  double running_work() const {
    double work = 0;
    for (const Running& running : running_) work += running.trial ? running.trial->work() : 0;
    return work;
  }

  void step() {
    struct Task {
      Running* running;
      size_t index;
      std::string error;
    };
    std::vector<Task> tasks;
    for (Running& running : running_) {
      attempt(running.error, [&] {
        const size_t count = running.trial->begin_step(kStepWork);
        for (size_t i = 0; i < count; ++i) tasks.push_back({.running = &running, .index = i});
      });
    }
    StopSignal stop = budget_.stop();
    stop.binding = has_model();
    const double before = running_work();
    problem_.pool->for_each(tasks.size(), [&](size_t i) {
      attempt(tasks[i].error, [&] { tasks[i].running->trial->run_task(tasks[i].index, stop); });
    });
    budget_.spend(running_work() - before);
    for (const Task& task : tasks) {
      if (task.running->error.empty()) task.running->error = task.error;
    }
    for (Running& running : running_) attempt(running.error, [&] { running.trial->end_step(); });
  }

  void warn(const Running& running, const std::string& what) const {
    if (hooks_->warn) {
      hooks_->warn(fmt::format("trial {} {}", earlier_trials_ + running.position + 1, what));
    }
  }

  void conclude(Running& running) {
    TrialResult& result = results_[running.position];
    TrialReport& report = result.report;
    attempt(running.error, [&] {
      if (!running.trial->has_model()) return;
      Snapshot snapshot = running.trial->snapshot();
      report.validation_loss = (*judge_)(snapshot.predictions);
      if (!std::isfinite(report.validation_loss)) {
        throw std::runtime_error("its validation loss is not finite");
      }
      report.rounds = snapshot.rounds;
      report.work = running.trial->work();
      report.finished = running.trial->finished() && !snapshot.cut_short;
      for (const std::string& warning : snapshot.warnings) warn(running, warning);
      result.snapshot = std::move(snapshot);
      result.reserve = budget_.seconds_for(running.trial->row_work() * rows_to_serve());
    });
    ++progress_.trials;
    if (!running.error.empty()) {
      report.error = running.error;
      report.validation_loss = std::nan("");
      warn(running, "failed and is skipped: " + report.error);
    }
    if (!result.snapshot.member) return;
    progress_.best_loss =
        std::min(report.validation_loss, progress_.best_loss.value_or(report.validation_loss));
    ++finished_;
    finished_work_ += report.work;
    finished_row_work_ += running.trial->row_work();
    running.family->work += report.work;
    running.family->estimate += running.estimate;
    const size_t affordable = std::min(kGigabyte / 2, problem_.room.limit.bytes() / 8) /
                              result.snapshot.predictions.values().size_bytes();
    if (finished_ > std::clamp(affordable, kFewCandidates, kMaxCandidates)) drop_worst_candidate();
  }

  void drop_worst_candidate() {
    std::ranges::max_element(results_, {}, [](const TrialResult& result) {
      return result.snapshot.member ? result.report.validation_loss
                                    : -std::numeric_limits<double>::infinity();
    })->snapshot = {};
  }

  double rows_to_serve() const {
    constexpr size_t kRowsAsCostlyAsSaving = 2000;
    return static_cast<double>(kRowsAsCostlyAsSaving +
                               (hooks_->upcoming == nullptr ? 0 : hooks_->upcoming->rows()));
  }

  /// Leaves time to save the blend, and to predict the caller's upcoming rows with it.
  void reserve_for_the_model() {
    constexpr double kUsualMembers = 12;
    double row_work =
        finished_row_work_ * std::min(1.0, kUsualMembers / static_cast<double>(finished_ + 1));
    for (const Running& running : running_) row_work += running.trial->row_work();
    budget_.reserve(row_work * rows_to_serve());
  }

  void report_progress() {
    if (!hooks_->on_progress) return;
    progress_.fraction =
        std::max(budget_.fraction_spent(),
                 static_cast<double>(progress_.trials) / static_cast<double>(lineup_.size()));
    hooks_->on_progress(progress_);
  }

  Problem problem_;
  Lineup lineup_;
  Budget budget_;
  const Judge* judge_;
  uint64_t seed_;
  const FitHooks* hooks_;
  size_t earlier_trials_;
  std::map<const Family*, FamilyState> families_;
  std::vector<Running> running_;  // After the learners, so that it is destroyed first.
  std::vector<TrialResult> results_;
  Progress progress_;
  bool cramped_ = false;
  bool out_of_room_ = false;
  // Of the trials that gave a model.
  size_t finished_ = 0;
  double finished_work_ = 0;
  double finished_row_work_ = 0;
};

}  // namespace

std::vector<TrialResult> run_lineup(const Problem& problem, const Lineup& lineup, Budget budget,
                                    const Judge& judge, uint64_t seed, const FitHooks& hooks,
                                    size_t earlier_trials) {
  return Schedule(problem, lineup, budget, judge, seed, hooks, earlier_trials).run();
}

}  // namespace priorfit
