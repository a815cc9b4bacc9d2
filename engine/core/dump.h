#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/core/tensor.h"

namespace batchscope {

/// A plain value in a dump. The monostate is null.
using Attribute = std::variant<std::monostate, bool, int64_t, double, std::string>;

/// An array that cannot be read. The rest of its file still can.
struct Skipped {
  std::string reason;
};

struct Entry {
  std::string name;
  std::variant<Tensor, Attribute, Skipped> content;

  const Tensor* tensor() const { return std::get_if<Tensor>(&content); }

  const Attribute* attribute() const { return std::get_if<Attribute>(&content); }

  const Skipped* skipped() const { return std::get_if<Skipped>(&content); }
};

/// An instance of a class that we do not know. What it held is among the entries, under its name.
struct RecordEntry {
  std::string name;
  std::string className;
};

/// What one input holds, under dotted names, in the file's own order.
struct Dump {
  std::string source;  ///< the path as the user gave it, or a sample's name
  std::string format;
  std::vector<Entry> entries;
  std::vector<RecordEntry> records;
  std::vector<std::string> notes;  ///< what the user should know about the reading

  /// The class of the record that --select chose, which has no name left to be listed under.
  std::string selectedClass;

  void add(const std::vector<NamedTensor>& tensors);

  /// Keeps the names under `prefix`, without it. Throws Error if there are none.
  Dump select(std::string_view prefix) const;

  std::vector<NamedTensor> tensors() const;

  /// "input_ids, labels", for messages.
  std::string tensorList() const;
};

/// As Python would print it, but for the spelling of null, true and false.
std::string attributeText(const Attribute& attribute);

}  // namespace batchscope
