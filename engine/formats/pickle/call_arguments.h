#pragma once

#include <string>
#include <string_view>

#include "engine/formats/reading.h"

namespace batchscope::formats {

/// The arguments of a call in a pickle. Asking for what they do not hold refuses the file.
struct CallArguments {
  std::string_view callee;
  const List& values;
  const std::string& fileName;
  Reading& reading;

  /// Returns an argument, or null if there are not that many.
  Value optional(size_t index) const { return index < values.size() ? values[index] : Value(); }

  template <class Content>
  Content& get(size_t index) const {
    auto* content = as<Content>(optional(index));
    if (content == nullptr) {
      refuse();
    }
    return *content;
  }

  int64_t size(size_t index) const;
  Shape sizes(size_t index) const;

  /// Returns an argument that is bytes, or a string in which each character stands for one byte.
  SharedByteSource bytes(size_t index) const;

  /// Counts the arguments, with the text and the items that they hold, against the limit on reuse.
  void countAsUsed() const;

  [[noreturn]] void refuse() const;
};

}  // namespace batchscope::formats
