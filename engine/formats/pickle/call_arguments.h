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

  /// Null past the end.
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

  /// Bytes, or a string whose characters each stand for one.
  SharedByteSource bytes(size_t index) const;

  /// Counts them, with the text and the items that they hold, against the limit on reuse.
  void countAsUsed() const;

  [[noreturn]] void refuse() const;
};

}  // namespace batchscope::formats
