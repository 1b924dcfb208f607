#include "reference/single_fit.h"

#include "base/stopwatch.h"

namespace priorfit::reference {

SingleFit::SingleFit(const Dataset& data, const Fold& fold, const Params& params, size_t threads,
                     const Family& family, uint64_t seed) {
  const Split split{.folds = {fold}};
  const Stopwatch clock;
  ThreadPool pool(threads);
  const auto learner = family.make_learner({.data = &data, .split = &split, .pool = &pool});
  const auto trial = learner->start(params, seed);
  sharing_seconds_ = clock.seconds();
  while (!trial->finished()) {
    trial->begin_step(1);
    trial->run_task(0, {});
    trial->end_step();
  }
  snapshot_ = trial->snapshot();
  seconds_ = clock.seconds();
  work_ = trial->work();
}

Matrix SingleFit::predict(const Matrix& features) const {
  Graph::Scratch scratch;
  return Graph(snapshot_.member).run(features.view(), scratch);
}

}  // namespace priorfit::reference
