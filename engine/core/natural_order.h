#pragma once

#include <string_view>

namespace batchscope {

/// The order in which people sort names: step_9 comes before step_10, and a folder's files stay
/// together. Only equal texts tie.
struct NaturalOrder {
  bool operator()(std::string_view a, std::string_view b) const;
};

}  // namespace batchscope
