#pragma once

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <utility>

namespace batchscope::formats {

/// Closes a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}

  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  ~Descriptor() { close(); }

  int number() const { return number_; }

  bool isOpen() const { return number_ >= 0; }

  /// Returns false, with errno set, if not all could be written.
  bool writeAll(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = ::write(number_, bytes.data(), bytes.size());
      if (count < 0 && errno != EINTR) {
        return false;
      }
      bytes.remove_prefix(count < 0 ? 0 : count);
    }
    return true;
  }

  /// A network file system may report a failed write only here.
  bool close() { return !isOpen() || ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

}  // namespace batchscope::formats
