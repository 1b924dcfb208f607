#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "learners/kernel/solvers.h"
#include "model/kernel_machine.h"

namespace priorfit {

/// Rows that `column_relevance` looks at.
constexpr size_t kProbedRows = 96;

/// A factor for each column, with a mean of 1: how far a fit's scores move when the column takes
/// another row's value, per unit of its spread. It is the diagonal of a recursive feature machine's
/// metric (Radhakrishnan et al. 2024). `gram` and `solutions` are of the rows of `support`.
std::vector<double> column_relevance(const SupportRows& support, const Gram& gram,
                                     std::span<const DualSolution> solutions);

}  // namespace priorfit
