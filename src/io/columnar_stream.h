#pragma once

#include <arrow/io/interfaces.h>

#include <memory>
#include <string>

#include "priorfit/model.h"
#include "priorfit/table.h"

namespace priorfit {

std::unique_ptr<TableStream> open_parquet(const std::shared_ptr<arrow::io::RandomAccessFile>& file,
                                          const std::string& source, const WarningSink& warn);

std::unique_ptr<TableStream> open_feather(const std::shared_ptr<arrow::io::RandomAccessFile>& file,
                                          const std::string& source, const WarningSink& warn);

}  // namespace priorfit
