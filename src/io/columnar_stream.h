#pragma once

#include <arrow/io/interfaces.h>

#include <memory>
#include <string>

#include "priorfit/model.h"
#include "priorfit/table.h"

// Numbers stay numbers. Other values, such as dates and integers too long for a double, become the
// text that a CSV file would hold, so that one set of rules types every format.
namespace priorfit {

std::unique_ptr<TableStream> open_parquet(const std::shared_ptr<arrow::io::RandomAccessFile>& file,
                                          const std::string& source, const WarningSink& warn);

std::unique_ptr<TableStream> open_feather(const std::shared_ptr<arrow::io::RandomAccessFile>& file,
                                          const std::string& source, const WarningSink& warn);

}  // namespace priorfit
