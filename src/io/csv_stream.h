#pragma once

#include <arrow/io/interfaces.h>

#include <memory>
#include <string>

#include "priorfit/io.h"
#include "priorfit/table.h"

namespace priorfit {

/// Reads delimited text. Every cell stays a string: typing is the schema's business.
std::unique_ptr<TableStream> open_csv(std::shared_ptr<arrow::io::InputStream> input,
                                      const std::string& source, const ReadOptions& options);

}  // namespace priorfit
