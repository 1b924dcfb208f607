#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "priorfit/model.h"
#include "priorfit/table.h"

namespace priorfit {

/// Parquet and Feather need none of the first three.
struct ReadOptions {
  std::optional<char> separator;        ///< Default: found from the file.
  std::optional<std::string> encoding;  ///< Default: found from the file.
  bool keep_empty_rows = false;         ///< Read a row of bare separators as missing values.
  std::optional<size_t> memory;         ///< For `read_table`: as in `FitOptions`.
  WarningSink warn;
};

/// Opens CSV, TSV or ARFF (plain, .gz, .bz2, .zst, .lz4 or .br), Parquet or Feather.
std::unique_ptr<TableStream> open_table(const std::filesystem::path& path,
                                        const ReadOptions& options = {});
/// Reads a whole file into memory.
Table read_table(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace priorfit
