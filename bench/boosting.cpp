#include <fstream>
#include <span>
#include <string>

#include "learners/trees/gbdt_space.h"
#include "measurements.h"
#include "reference/lightgbm.h"
#include "reference/single_fit.h"

namespace priorfit::bench {

Json sample_configs(const Json& request) {
  Random random(1);
  Json configs;
  while (configs.size() < request.at("count")) {
    configs.push_back(to_json(gbdt_space().sample(random)));
  }
  return configs;
}

Json time_boosting(const Json& request) {
  const Workload workload = load_workload(request.at("table"));
  const Dataset& data = workload.data;
  const Fold fold = request.value("holdout", false) ? split_dataset(data, {}).folds.front()
                                                    : Fold{.training = row_range(0, data.rows())};
  const std::string contender = request.at("contender");
  const int threads = request.value("threads", 1);
  const char* simd = choose_simd(contender == "priorfit-avx2");
  Json fits;
  for (const Json& config : request.at("configs")) {
    if (contender == "lightgbm") {
      const reference::LightGbm fit(data, fold, to_params(config), threads);
      fits.push_back({{"seconds", fit.training_seconds()},
                      {"leaves", fit.leaves()},
                      {"loss", test_loss(workload, fit.predict(workload.test_features,
                                                               data.schema.target.task))}});
    } else {
      const reference::SingleFit fit(data, fold, to_params(config), static_cast<size_t>(threads));
      fits.push_back({{"seconds", fit.training_seconds()},
                      {"leaves", fit.forest().trees().leaves()},
                      {"loss", test_loss(workload, fit.predict(workload.test_features))},
                      {"work", fit.work()},
                      {"simd", simd}});
    }
  }
  return fits;
}

Json dump_table(const Json& request) {
  const Dataset data = load_workload(request.at("table")).data;
  std::ofstream file(request.at("path").get<std::string>(), std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  for (const std::vector<double>& values :
       {reference::row_major(data.features), data.labels.values}) {
    file.write(reinterpret_cast<const char*>(values.data()),
               std::ssize(std::as_bytes(std::span(values))));
  }
  Json categorical;
  for (const Feature& feature : data.schema.features()) categorical.push_back(feature.levels > 0);
  return {{"rows", data.rows()}, {"categorical", categorical}};
}

}  // namespace priorfit::bench
