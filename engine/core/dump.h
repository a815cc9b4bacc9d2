#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/core/joining.h"
#include "engine/core/tensor.h"

namespace batchscope {

namespace intake {
struct Batch;
}

/// A plain value in a dump. The monostate is null.
using Attribute = std::variant<std::monostate, bool, int64_t, double, std::string>;

/// An array that cannot be read. The rest of its file still can.
struct Skipped {
  std::string reason;
};

struct Entry {
  /// How far the content may be taken at its word.
  enum class Form : uint8_t {
    Data,
    ObjectDetail,  ///< It is a tuple of numbers in an object of an unknown class, such as a shape.
    Description,   ///< It is a text such as "<12 bytes>", which stands for what was not read.
  };

  std::string name;
  std::variant<Tensor, Attribute, Skipped> content;
  Form form = Form::Data;

  const Tensor* tensor() const { return std::get_if<Tensor>(&content); }

  const Attribute* attribute() const { return std::get_if<Attribute>(&content); }

  const Skipped* skipped() const { return std::get_if<Skipped>(&content); }

  bool isNull() const { return std::get_if<std::monostate>(attribute()) != nullptr; }
};

/// An instance of a class that we do not know. What it held is among the entries, under its name.
struct RecordEntry {
  std::string name;
  std::string className;
};

/// What one input holds, under dotted names, in the file's own order.
struct Dump {
  std::string source;  ///< It is the path as the user gave it, or a sample's name.
  std::string format;
  std::vector<Entry> entries;
  std::vector<RecordEntry> records;
  std::vector<std::string> notes;  ///< The user should know these things about the reading.

  /// If --select chose a record, this is its class. That record is now the root, so it has no name
  /// under which `records` could list it.
  std::string selectedClass;
  /// In JSON Lines, item i of the root stands in this line of the file, counted from 1.
  std::vector<int64_t> lineOfItem;
  /// If a text of bare numbers is ambiguous, as "1,024" is, this says where and how. Otherwise it
  /// is empty.
  std::string doubt;

  std::shared_ptr<const Joining> joining;  ///< It is null unless the dump was joined from shards.
  /// If the dump was joined because the user opened one of its shards, this is that shard.
  std::shared_ptr<const Dump> openedShard;
  /// If the dump is a row of a dataset, this is that row as the check of the dataset reads it.
  std::shared_ptr<const intake::Batch> rowOfDataset;

  void add(const std::vector<NamedTensor>& tensors);

  /// Returns the entries under `prefix`, with the prefix taken off their names. Throws Error if
  /// there are none.
  Dump select(std::string_view prefix) const;

  std::vector<NamedTensor> tensors() const;

  /// Returns the names of the tensors for a message, as in "input_ids, labels".
  std::string tensorList() const;
};

/// Returns a value as Python would print it, except that null, true and false are spelt as in JSON.
std::string attributeText(const Attribute& attribute);

}  // namespace batchscope
