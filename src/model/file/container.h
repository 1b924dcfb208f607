#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "manifest_generated.h"

namespace priorfit {

/// Raised when a release writes something that earlier ones would misread.
constexpr uint32_t kFormatVersion = 1;

/// Throws InputError, saying that the file is damaged, unless `holds`.
void require_intact(bool holds, std::string_view what);

/// Builds a model file: header, manifest, compressed arrays, checksum.
class ContainerWriter {
 public:
  template <typename T>
  fb::Blob add(std::span<const T> items) {
    return add(std::as_bytes(items), sizeof(T));
  }
  std::string finish(std::span<const uint8_t> manifest) const;

 private:
  fb::Blob add(std::span<const std::byte> bytes, size_t item_size);

  std::string blobs_;
};

/// A model file whose length, checksum and version are good. It borrows the bytes.
class ContainerReader {
 public:
  explicit ContainerReader(std::string_view file);

  const fb::Manifest& manifest() const { return *fb::GetManifest(manifest_.data()); }

  template <typename T>
  std::vector<T> read(const fb::Blob& blob) const {
    const std::vector<std::byte> planes = decompress(blob, sizeof(T));
    std::vector<T> items(blob.items());
    transpose(planes, sizeof(T), std::as_writable_bytes(std::span(items)));
    return items;
  }

  /// Copies a matrix of bytes with `rows` rows into its transpose.
  static void transpose(std::span<const std::byte> from, size_t rows, std::span<std::byte> to);

 private:
  std::vector<std::byte> decompress(const fb::Blob& blob, size_t item_size) const;

  std::vector<uint64_t> manifest_;  ///< A copy, since FlatBuffers needs aligned memory.
  std::string_view blobs_;
};

}  // namespace priorfit
