#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/io/stdio.h>
#include <arrow/io/transform.h>
#include <arrow/util/compression.h>

#include <array>
#include <utility>

#include "base/files.h"
#include "base/text.h"
#include "io/arff_stream.h"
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

/// `inflated`, until it has grown far beyond what any real table compresses to.
std::shared_ptr<arrow::io::InputStream> bounded(std::shared_ptr<arrow::io::InputStream> inflated,
                                                std::shared_ptr<arrow::io::InputStream> file) {
  constexpr int64_t kFreeBytes = 64'000'000;
  static constexpr int64_t kMostGrowth = 500;
  auto count = [file = std::move(file),
                bytes = int64_t{0}](const std::shared_ptr<arrow::Buffer>& block) mutable
      -> arrow::Result<std::shared_ptr<arrow::Buffer>> {
    bytes += block->size();
    ARROW_ASSIGN_OR_RAISE(const int64_t consumed, file->Tell());
    if (bytes <= kFreeBytes + kMostGrowth * consumed) return block;
    return arrow::Status::Invalid(
        "it decompresses to over ", kMostGrowth,
        " times its size, which is the limit; if that is right, decompress it first");
  };
  return std::make_shared<arrow::io::TransformInputStream>(std::move(inflated), std::move(count));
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
  if (magic.starts_with("PK\x03\x04") || magic.starts_with("\xd0\xcf\x11\xe0")) {
    reject("{} is a workbook or a zip archive; save or extract the table as CSV", source);
  }
  const Compression::type compression = compression_of(path);
  const bool plain = compression == Compression::UNCOMPRESSED;
  const auto open_text =
      is_word((plain ? path : path.stem()).extension().native(), ".arff") ? open_arff : open_csv;
  if (plain) return open_text(file, source, options);
  // The stream needs the codec only to make its decompressor.
  const auto codec = check(arrow::util::Codec::Create(compression), source);
  const auto inflated = check(arrow::io::CompressedInputStream::Make(codec.get(), file), source);
  return open_text(bounded(inflated, file), source, options);
}

Table read_table(const std::filesystem::path& path, const ReadOptions& options) {
  return open_table(path, options)->read_all(options.memory);
}

}  // namespace priorfit
