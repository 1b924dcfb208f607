#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "priorfit/model.h"
#include "priorfit/table.h"

namespace priorfit {

/// Options for text tables; Parquet and Feather need none.
struct ReadOptions {
  std::optional<char> separator;        ///< Default: found from the file.
  std::optional<std::string> encoding;  ///< Default: the byte-order mark's, or UTF-8.
  bool keep_empty_rows = false;         ///< Read a row of bare separators as missing values.
  WarningSink warn;
};

/// Opens CSV or TSV (plain, .gz, .bz2, .zst, .lz4 or .br), Parquet or Feather.
std::unique_ptr<TableStream> open_table(const std::filesystem::path& path,
                                        const ReadOptions& options = {});
/// Reads a whole file into memory.
Table read_table(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace priorfit
