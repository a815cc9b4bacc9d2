#pragma once

// What a reader makes of a file, before it is given names.

#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "engine/core/dump.h"

namespace batchscope::formats {

inline constexpr int maxNesting = 128;

[[noreturn]] void failTooDeep();

struct Node;

/// Small, since a text file holds one for each number. The monostate is null.
using Value = std::variant<std::monostate, bool, int64_t, double, Node*>;

using List = std::vector<Value>;
using Dict = std::vector<std::pair<Value, Value>>;

struct Node {
  std::variant<std::string, List, Dict, Tensor, Skipped> content;
};

/// The content of a node, if `value` is one of that kind.
template <class Content>
Content* as(const Value& value) {
  Node* const* node = std::get_if<Node*>(&value);
  return node != nullptr ? std::get_if<Content>(&(*node)->content) : nullptr;
}

/// The last value under a string key, or null.
Value valueAt(const Value& dict, std::string_view key);

/// Owns nodes side by side, so that sharing, cycles and depth cost nothing to free.
class Tree {
 public:
  template <class Content>
  Value add(Content content) {
    return &nodes_.emplace_back(Node{std::move(content)});
  }

 private:
  std::deque<Node> nodes_;
};

}  // namespace batchscope::formats
