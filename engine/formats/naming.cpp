#include "engine/formats/naming.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "engine/core/element.h"
#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/formats/plain_lists.h"
#include "engine/formats/readers.h"

namespace batchscope::formats {
namespace {

/// Names and strings up to this length do not count as repeated text, since --max-names limits
/// their memory well enough.
constexpr int64_t shortTextBytes = 256;

std::string keyText(const Value& key, size_t position) {
  if (const auto* text = as<std::string>(key)) {
    return repairUtf8(*text);
  }
  if (const auto* number = std::get_if<int64_t>(&key)) {
    return std::to_string(*number);
  }
  return fmt::format("#{}", position);
}

std::string sizeText(const ByteString& string) {
  return fmt::format("<{} bytes>", string.bytes->size());
}

/// Returns whether a record is of a class that only wraps a dict.
bool wrapsDict(const Record& record) {
  const std::string_view className = names::lastPart(record.className);
  return className == "BatchEncoding" || className == "BatchFeature" || className == "UserDict";
}

/// Returns whether a record's children have places and no names.
bool isPositional(const Record& record) {
  return record.items.empty() && !record.state;
}

/// Returns the children that are listed under a record. They are the first of these that it has:
/// the dict that it wraps, its items, its state, or its arguments.
Dict childrenOf(const Record& record) {
  const Value state = record.state.value_or(Value());
  const Dict* data = as<Dict>(valueAt(state, "data"));
  if (data != nullptr && wrapsDict(record)) {
    return *data;
  }
  if (!record.items.empty()) {
    return record.items;
  }
  if (const Dict* attributes = as<Dict>(state)) {
    return *attributes;
  }

  // A class with __slots__ has a pair as its state.
  Dict children;
  const List* pair = as<List>(state);
  if (pair != nullptr && pair->size() == 2 && as<Dict>(pair->back()) != nullptr &&
      (as<Dict>(pair->front()) != nullptr || pair->front() == Value())) {
    for (const Value& half : *pair) {
      if (const Dict* attributes = as<Dict>(half)) {
        children.insert(children.end(), attributes->begin(), attributes->end());
      }
    }
  } else if (record.state) {
    static Node stateKey{std::string("state")};
    children.emplace_back(&stateKey, state);
  } else {
    for (const Value& argument : record.arguments) {
      children.emplace_back(std::ssize(children), argument);
    }
  }
  return children;
}

/// Finds a lower bound on the number of names in a tree, in time that is linear in its nodes.
/// References let a small file stand for billions of names, and making even the first million would
/// take seconds.
class NameCounter {
 public:
  NameCounter(PlainLists& plainLists, int64_t limit) : plainLists_(plainLists), limit_(limit) {}

  /// Throws Error past the limit.
  int64_t count(const Value& value, int depth) {
    const List* list = as<List>(value);
    const Dict* dict = as<Dict>(value);
    const Record* record = as<Record>(value);
    const bool hasChildren =
        list != nullptr ? !plainLists_.isTensor(*list) : dict != nullptr || record != nullptr;
    if (!hasChildren || depth == maxNesting) {
      return 1;
    }
    // The count is 1 until the children have been counted. A node that contains itself reads that
    // value, so a cycle counts as one name.
    const auto [entry, isNew] = counts_.try_emplace(std::get<Node*>(value), 1);
    int64_t& known = entry->second;
    if (isNew) {
      const Dict ofRecord = record != nullptr ? childrenOf(*record) : Dict();
      const Dict& pairs = dict != nullptr ? *dict : ofRecord;
      known = list != nullptr ? sumOver(*list, std::identity(), depth)
                              : sumOver(pairs, &Dict::value_type::second, depth);
    }
    return known;
  }

 private:
  template <class Items, class ValueOf>
  int64_t sumOver(const Items& items, ValueOf valueOf, int depth) {
    int64_t sum = 0;
    for (const auto& item : items) {
      const int64_t names = count(std::invoke(valueOf, item), depth + 1);
      if (names > limit_ - sum) {
        failTooManyNames(limit_);
      }
      sum += names;
    }
    return std::max<int64_t>(sum, 1);
  }

  PlainLists& plainLists_;
  int64_t limit_;
  std::unordered_map<const Node*, int64_t> counts_;
};

class Namer {
 public:
  Namer(std::string_view stem, Reading& reading, Dump& dump)
      : stem_(repairUtf8(stem)), reading_(reading), dump_(dump), plainLists_(reading) {}

  void nameAll(const Value& root) {
    NameCounter(plainLists_, reading_.maxNames).count(root, 0);
    walk(root, "");
  }

 private:
  void walk(const Value& value, const std::string& name) {
    std::visit([&](const auto& content) { visit(content, name); }, value);
  }

  template <class Plain>
  void visit(const Plain& plain, const std::string& name) {
    add(name, Attribute(plain));
  }

  void visit(double number, const std::string& name) {
    add(name, std::isfinite(number) ? Attribute(number) : elementText(number, DType::Float64));
  }

  void visit(const std::string& text, const std::string& name) {
    countString(text);
    add(name, Attribute(text));
  }

  void visit(Node* node, const std::string& name) {
    if (std::ranges::count(path_, node) > 0) {
      visit(std::string("<cycle>"), name);
      return;
    }
    if (path_.size() > 2 * size_t{maxNesting}) {
      failTooDeep();
    }
    openIfFile(*node);
    path_.push_back(node);
    const int64_t namesBefore = names_;
    std::visit([&](const auto& content) { visit(content, name); }, node->content);
    // An empty container counts too, or references to one could multiply without end.
    if (names_ == namesBefore) {
      countName();
    }
    path_.pop_back();
  }

  void visit(const Tensor& tensor, const std::string& name) { add(name, tensor); }

  void visit(const Skipped& skipped, const std::string& name) { add(name, skipped); }

  void visit(const Global& global, const std::string& name) { visit(global.name, name); }

  void visit(const Alias& alias, const std::string& name) { walk(alias.target, name); }

  void visit(const ByteString& string, const std::string& name) {
    describe(sizeText(string), name);
  }

  void visit(const std::shared_ptr<TorchStorage>& /*storage*/, const std::string& name) {
    describe("<storage>", name);
  }

  void visit(const Record& record, const std::string& name) {
    countName();
    countString(record.className);
    dump_.records.push_back({name, record.className});
    const int unknown = wrapsDict(record) ? 0 : 1;
    unknownRecords_ += unknown;
    visit(childrenOf(record), name);
    unknownRecords_ -= unknown;
  }

  void visit(const List& list, const std::string& name) {
    if (const std::optional<Tensor> tensor = plainLists_.toTensor(list)) {
      add(name, *tensor, isObjectDetail() ? Entry::Form::ObjectDetail : Entry::Form::Data);
      return;
    }
    for (size_t index = 0; index < list.size(); ++index) {
      walkChild(list[index], name, std::to_string(index));
    }
  }

  void visit(const Dict& dict, const std::string& name) {
    for (size_t position = 0; position < dict.size(); ++position) {
      walkChild(dict[position].second, name, keyText(dict[position].first, position));
    }
  }

  /// Returns whether the list of numbers that is being visited lies in an object of an unknown
  /// class, and is a tuple, lies in a tuple, or is an argument. That is how objects keep their
  /// shapes and strides.
  bool isObjectDetail() const {
    if (unknownRecords_ == 0) {
      return false;
    }
    const Node& holder = **std::prev(path_.end(), 2);
    const auto* record = std::get_if<Record>(&holder.content);
    return path_.back()->isTuple || holder.isTuple || (record != nullptr && isPositional(*record));
  }

  /// Replaces bytes that hold a torch file or a pickle by the content of that file. Each node is
  /// tried only once.
  void openIfFile(Node& node) {
    const auto* string = std::get_if<ByteString>(&node.content);
    if (string != nullptr && triedAsFiles_.insert(&node).second) {
      if (const std::optional<Value> root = readFileWithin(string->bytes, reading_)) {
        node.content = Alias{*root};
      }
    }
  }

  void walkChild(const Value& child, const std::string& parent, const std::string& key) {
    if (++depth_ > maxNesting) {
      failTooDeep();
    }
    const std::string name = names::join(parent, key);
    // One long key is repeated in the name of everything below it.
    reading_.budget->spend(std::ssize(name));
    countRepeated(std::ssize(name));
    walk(child, name);
    --depth_;
  }

  /// Charges a string to the limits at each use, since a pickle may refer to one long string a
  /// million times.
  void countString(const std::string& text) {
    reading_.budget->spend(std::ssize(text));
    if (std::ssize(text) > shortTextBytes && !longStrings_.insert(&text).second) {
      countRepeated(std::ssize(text));
    }
  }

  /// Limits the text that long names and strings repeat. The byte budget alone would let a small
  /// file fill the memory before it is refused.
  void countRepeated(int64_t bytes) {
    repeatedBytes_ += std::max<int64_t>(0, bytes - shortTextBytes);
    if (repeatedBytes_ / shortTextBytes > reading_.maxNames) {
      failPastLimit(
          "repeats long names or strings for more than {} bytes. Raise --max-names, or save less "
          "in one file.",
          reading_.maxNames * shortTextBytes);
    }
  }

  void countName() {
    if (++names_ > reading_.maxNames) {
      failTooManyNames(reading_.maxNames);
    }
    if (names_ % 1024 == 0) {
      reading_.progress.report("Listing", 0);
    }
  }

  void add(const std::string& name, decltype(Entry::content) content,
           Entry::Form form = Entry::Form::Data) {
    countName();
    dump_.entries.push_back({unusedName(depth_ == 0 ? stem_ : name), std::move(content), form});
  }

  void describe(std::string text, const std::string& name) {
    add(name, Attribute(std::move(text)), Entry::Form::Description);
  }

  std::string unusedName(const std::string& wanted) {
    int64_t& uses = usesOfName_[wanted];
    if (++uses == 1) {
      return wanted;
    }
    while (!usesOfName_.try_emplace(fmt::format("{}#{}", wanted, uses), 1).second) {
      ++uses;
    }
    return fmt::format("{}#{}", wanted, uses);
  }

  std::string stem_;
  Reading& reading_;
  Dump& dump_;
  PlainLists plainLists_;
  int depth_ = 0;
  int unknownRecords_ = 0;  ///< So many of them lie on the path to the present node.
  int64_t names_ = 0;
  int64_t repeatedBytes_ = 0;
  std::unordered_set<const std::string*> longStrings_;
  std::unordered_set<const Node*> triedAsFiles_;
  std::vector<const Node*> path_;
  std::unordered_map<std::string, int64_t> usesOfName_;
};

}  // namespace

void nameEntries(const Value& root, std::string_view stem, Reading& reading, Dump& dump) {
  Namer(stem, reading, dump).nameAll(root);
}

void failTooManyNames(int64_t limit) {
  failPastLimit("has more than {} names. Raise --max-names, or save less in one file.", limit);
}

}  // namespace batchscope::formats
