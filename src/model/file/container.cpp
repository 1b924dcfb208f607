#include "model/file/container.h"

#include <xxhash.h>
#include <zstd.h>

#include <array>
#include <bit>
#include <cstring>
#include <stdexcept>

#include "base/error.h"
#include "base/simd.h"

namespace priorfit {
namespace {

static_assert(std::endian::native == std::endian::little, "Model files are little-endian.");

/// As in PNG, the odd bytes expose a transfer that treated the file as text.
constexpr std::array<char, 8> kMagic{'\x89', 'P', 'F', 'I', 'T', '\r', '\n', '\x1a'};

struct Header {
  std::array<char, 8> magic = kMagic;
  uint32_t version = kFormatVersion;
  uint32_t manifest_bytes = 0;
  uint64_t file_bytes = 0;
};

using Checksum = uint64_t;

template <typename T>
void append(std::string& file, const T& value) {
  file.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <typename T>
T read_at(std::string_view file, size_t offset) {
  T value;
  std::memcpy(&value, &file[offset], sizeof value);
  return value;
}

}  // namespace

void require_intact(bool holds, std::string_view what) {
  if (!holds) reject("the model file is damaged: {}", what);
}

void ContainerReader::transpose(std::span<const std::byte> from, size_t rows,
                                std::span<std::byte> to) {
  const size_t columns = rows == 0 ? 0 : from.size() / rows;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) {
      to[column * rows + row] = from[row * columns + column];
    }
  }
}

fb::Blob ContainerWriter::add(std::span<const std::byte> bytes, size_t item_size) {
  // Byte planes put like with like, such as all exponents, which compresses far better.
  const size_t items = bytes.size() / item_size;
  std::vector<std::byte> planes(bytes.size());
  ContainerReader::transpose(bytes, items, planes);
  const size_t offset = blobs_.size();
  blobs_.resize(offset + ZSTD_compressBound(planes.size()));
  const size_t stored =
      ZSTD_compress(&blobs_[offset], blobs_.size() - offset, planes.data(), planes.size(), 1);
  if (ZSTD_isError(stored) != 0) throw std::runtime_error(ZSTD_getErrorName(stored));
  blobs_.resize(offset + stored);
  return {offset, stored, items};
}

std::string ContainerWriter::finish(std::span<const uint8_t> manifest) const {
  const Header header{
      .manifest_bytes = static_cast<uint32_t>(manifest.size()),
      .file_bytes = sizeof(Header) + manifest.size() + blobs_.size() + sizeof(Checksum)};
  std::string file;
  file.reserve(header.file_bytes);
  append(file, header);
  file.append(manifest.begin(), manifest.end());
  file.append(blobs_);
  append(file, Checksum{XXH3_64bits(file.data(), file.size())});
  return file;
}

ContainerReader::ContainerReader(std::string_view file) {
  const std::string_view magic(kMagic.data(), kMagic.size());
  if (file.empty() || !magic.starts_with(file.substr(0, magic.size()))) {
    reject("not a priorfit model file");
  }
  if (file.size() < sizeof(Header) + sizeof(Checksum)) reject("the model file is truncated");
  const auto header = read_at<Header>(file, 0);
  if (header.version > kFormatVersion) {
    reject(
        "the model file has format version {}, which is newer than this priorfit reads ({}); "
        "upgrade priorfit",
        header.version, kFormatVersion);
  }
  if (file.size() < header.file_bytes) {
    reject("the model file is truncated: it has {} of {} bytes", file.size(), header.file_bytes);
  }
  const size_t checked = file.size() - sizeof(Checksum);
  require_intact(read_at<Checksum>(file, checked) == XXH3_64bits(file.data(), checked),
                 "its checksum does not match");

  const std::string_view body = file.substr(sizeof(Header), checked - sizeof(Header));
  require_intact(header.manifest_bytes > 0 && header.manifest_bytes <= body.size() &&
                     header.manifest_bytes < FLATBUFFERS_MAX_BUFFER_SIZE,
                 "the manifest has an impossible length");
  manifest_.resize(divide_up(header.manifest_bytes, sizeof(uint64_t)));
  std::memcpy(manifest_.data(), body.data(), header.manifest_bytes);
  blobs_ = body.substr(header.manifest_bytes);
  flatbuffers::Verifier verifier(reinterpret_cast<const uint8_t*>(manifest_.data()),
                                 header.manifest_bytes);
  require_intact(fb::VerifyManifestBuffer(verifier), "the manifest is malformed");
}

std::vector<std::byte> ContainerReader::decompress(const fb::Blob& blob, size_t item_size) const {
  constexpr uint64_t kBestRatio = 1U << 15U;  // zstd spends at least 4 bytes on a 128 KiB block.
  require_intact(blob.offset() <= blobs_.size() &&
                     blob.stored_bytes() <= blobs_.size() - blob.offset() &&
                     blob.items() <= blob.stored_bytes() * kBestRatio / item_size,
                 "an array lies outside it");
  std::vector<std::byte> planes(blob.items() * item_size);
  const std::string_view stored = blobs_.substr(blob.offset(), blob.stored_bytes());
  require_intact(
      ZSTD_decompress(planes.data(), planes.size(), stored.data(), stored.size()) == planes.size(),
      "an array does not decompress");
  return planes;
}

}  // namespace priorfit
