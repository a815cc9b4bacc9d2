#pragma once

#include <unistd.h>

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

  /// A network file system may report a failed write only here.
  bool close() { return !isOpen() || ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

}  // namespace batchscope::formats
