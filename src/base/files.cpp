#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>

#include "base/error.h"

namespace priorfit {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

void require_readable(const fs::path& path) {
  if (access(path.c_str(), R_OK) != 0) reject("cannot read {}: {}", path.string(), last_error());
  if (fs::is_directory(path)) reject("cannot read {}: it is a folder", path.string());
}

std::string read_file(const fs::path& path) {
  require_readable(path);
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

fs::path draft_path(const fs::path& path) {
  return path.parent_path() / fmt::format(".priorfit-{:08x}.part", std::random_device()());
}

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
  constexpr mode_t kEveryone = 0666;
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (path.has_filename() && (!exists || access(path.c_str(), W_OK) == 0)) {
    if (exists) path_ = fs::canonical(path);  // Replace a link's target, not the link.
    draft_ = draft_path(path_);
    // A private file stays private when it is replaced.
    const mode_t mode = exists ? old.st_mode & kEveryone : kEveryone;
    descriptor_ =
        open(fs::absolute(path_).parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    unnamed_ = descriptor_ >= 0;
    if (!unnamed_) {
      descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    }
  }
  if (descriptor_ < 0) reject("cannot write {}: {}", path.string(), last_error());
}

AtomicFile::~AtomicFile() {
  close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
}

void AtomicFile::commit() {
  if (draft_.empty()) return;
  const std::string handle = fmt::format("/proc/self/fd/{}", descriptor_);
  if (fsync(descriptor_) != 0 ||
      (unnamed_ &&
       linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0) ||
      rename(draft_.c_str(), path_.c_str()) != 0) {
    fail();
  }
  draft_.clear();
}

void AtomicFile::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace priorfit
