#pragma once

#include <arrow/io/interfaces.h>

#include <memory>
#include <string>

#include "priorfit/io.h"
#include "priorfit/table.h"

namespace priorfit {

/// Reads Weka's format, dense or sparse. Cells stay strings, and nominal attributes are marked.
std::unique_ptr<TableStream> open_arff(std::shared_ptr<arrow::io::InputStream> input,
                                       const std::string& source, const ReadOptions& options);

}  // namespace priorfit
