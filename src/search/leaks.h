#pragma once

#include <string>
#include <vector>

#include "base/thread_pool.h"
#include "table/dataset.h"

namespace priorfit {

/// A sentence for each of the few columns that are likeliest to flatter the validation score: one
/// that alone nearly gives the target, or an identifier whose repeats random folds would separate.
std::vector<std::string> find_leaks(const Dataset& data, ThreadPool& pool);

}  // namespace priorfit
