#pragma once

// A reader turns a file into a tree of these values, which is given its names later.

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "engine/core/dump.h"
#include "engine/formats/input.h"

namespace batchscope::formats {

inline constexpr int maxNesting = 128;

[[noreturn]] void failTooDeep();

struct Node;

/// A value is kept small, since a text file needs one for each number. The monostate is null.
using Value = std::variant<std::monostate, bool, int64_t, double, Node*>;

using List = std::vector<Value>;
using Dict = std::vector<std::pair<Value, Value>>;

struct ByteString {
  SharedByteSource bytes;
};

/// A class, function or dtype that is only named.
struct Global {
  std::string name;
};

/// An instance of an unknown class, or a call of an unknown function.
struct Record {
  std::string className;
  List arguments;
  Dict items;  ///< An item that was appended has its index as its key.
  std::optional<Value> state;
};

/// Stands for another value. A pickle may refer to an array before it says what the array holds.
struct Alias {
  Value target;
};

struct TorchStorage;

struct Node {
  std::variant<std::string, List, Dict, Tensor, Skipped, ByteString, Global, Record, Alias,
               std::shared_ptr<TorchStorage>>
      content;
  bool isTuple = false;  ///< Only a pickle tells a tuple from a list.
};

/// Returns the content of a node, or null unless `value` is a node of that kind.
template <class Content>
Content* as(const Value& value) {
  Node* const* node = std::get_if<Node*>(&value);
  return node != nullptr ? std::get_if<Content>(&(*node)->content) : nullptr;
}

/// Returns the numbers of a list of integers that are 0 or more, and nothing for any other value.
std::optional<Shape> sizesIn(const Value& value);

/// Returns the last value under a string key, or nothing if there is none.
std::optional<Value> valueIfAny(const Value& dict, std::string_view key);

/// Returns the last value under a string key, or null if there is none.
Value valueAt(const Value& dict, std::string_view key);
/// Returns the last value under a string key if it is a string, and else `otherwise`.
std::string textAt(const Value& dict, std::string_view key, std::string_view otherwise = {});

/// Owns all nodes in one flat container, so that freeing them needs no walk over shared, cyclic or
/// deep values.
class Tree {
 public:
  template <class Content>
  Value add(Content content) {
    Node& node = nodes_->emplace_back();
    node.content.emplace<Content>(std::move(content));
    return &node;
  }

  Value addTuple(List items) {
    const Value tuple = add(std::move(items));
    nodes_->back().isTuple = true;
    return tuple;
  }

  /// Keeps the nodes alive, for a tensor that is made from them later.
  std::shared_ptr<const void> keepAlive() const { return nodes_; }

 private:
  std::shared_ptr<std::deque<Node>> nodes_ = std::make_shared<std::deque<Node>>();
};

}  // namespace batchscope::formats
