#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace priorfit {

/// Throws InputError unless `path` names something that can be read as a file.
void require_readable(const std::filesystem::path& path);

std::string read_file(const std::filesystem::path& path);

/// A fresh hidden name in the same folder as `path`, so that renaming it to `path` is atomic.
std::filesystem::path draft_path(const std::filesystem::path& path);

/// A file that appears whole or not at all. Until `commit` it has no name or, where the file system
/// cannot do that, a hidden one.
/// A device or pipe, which cannot be replaced, is written directly.
class AtomicFile {
 public:
  /// Throws InputError if `path` cannot be written.
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path draft_;  ///< Empty once committed, and when writing directly.
  bool unnamed_ = false;
  int descriptor_ = -1;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace priorfit
