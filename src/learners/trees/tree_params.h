#pragma once

#include <cstddef>

namespace priorfit {

/// The hyperparameters of one tree, with LightGBM's names. gbdt_space.cpp describes them.
struct TreeParams {
  size_t num_leaves = 0;
  size_t max_depth = 0;  ///< Zero: no limit.
  size_t min_data_in_leaf = 0;
  double min_sum_hessian_in_leaf = 0;
  double min_gain_to_split = 0;
  double lambda_l1 = 0;
  double lambda_l2 = 0;
  double feature_fraction = 0;
  bool extra_trees = false;
  size_t max_cat_to_onehot = 0;
  size_t max_cat_threshold = 0;
  size_t min_data_per_group = 0;
  double cat_l2 = 0;
  double cat_smooth = 0;
};

}  // namespace priorfit
