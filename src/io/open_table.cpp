#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/io/stdio.h>
#include <arrow/util/compression.h>

#include <array>
#include <utility>

#include "base/files.h"
#include "base/text.h"
#include "io/arrow_status.h"
#include "io/columnar_stream.h"
#include "io/csv_stream.h"
#include "priorfit/io.h"

namespace priorfit {
namespace {

using arrow::Compression;

Compression::type compression_of(const std::filesystem::path& path) {
  constexpr std::array kExtensions{
      std::pair(".gz", Compression::GZIP), std::pair(".bz2", Compression::BZ2),
      std::pair(".zst", Compression::ZSTD), std::pair(".lz4", Compression::LZ4_FRAME),
      std::pair(".br", Compression::BROTLI)};
  for (const auto& [extension, type] : kExtensions) {
    if (is_word(path.extension().native(), extension)) return type;
  }
  return Compression::UNCOMPRESSED;
}

}  // namespace

std::unique_ptr<TableStream> open_table(const std::filesystem::path& path,
                                        const ReadOptions& options) {
  if (path == "-" || path == "/dev/stdin") {
    return open_csv(std::make_shared<arrow::io::StdinStream>(), "standard input", options);
  }
  require_readable(path);
  const std::string source = path.string();
  const auto file = check(arrow::io::ReadableFile::Open(source), source);
  const std::string magic = check(file->Read(6), source)->ToString();
  check(file->Seek(0), source);
  if (magic.starts_with("PAR1")) return open_parquet(file, source, options.warn);
  if (magic == "ARROW1") return open_feather(file, source, options.warn);
  const Compression::type compression = compression_of(path);
  if (compression == Compression::UNCOMPRESSED) return open_csv(file, source, options);
  // The stream needs the codec only to make its decompressor.
  const auto codec = check(arrow::util::Codec::Create(compression), source);
  return open_csv(check(arrow::io::CompressedInputStream::Make(codec.get(), file), source), source,
                  options);
}

Table read_table(const std::filesystem::path& path, const ReadOptions& options) {
  return open_table(path, options)->read_all();
}

}  // namespace priorfit
