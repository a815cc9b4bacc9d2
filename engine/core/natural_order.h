#pragma once

#include <string_view>

namespace batchscope {

/// As people sort names: step_9 before step_10, and a folder's files together. Only equal texts
/// tie.
struct NaturalOrder {
  bool operator()(std::string_view a, std::string_view b) const;
};

}  // namespace batchscope
