#include "engine/formats/naming.h"

#include <unordered_map>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/formats/plain_lists.h"

namespace batchscope::formats {
namespace {

std::string keyText(const Value& key, size_t position) {
  if (const auto* text = as<std::string>(key)) {
    return repairUtf8(*text);
  }
  if (const auto* number = std::get_if<int64_t>(&key)) {
    return std::to_string(*number);
  }
  return fmt::format("#{}", position);
}

class Namer {
 public:
  Namer(std::string_view stem, Reading& reading)
      : stem_(repairUtf8(stem)), reading_(reading), plainLists_(*reading.budget) {}

  void walk(const Value& value, const std::string& name) {
    std::visit([&](const auto& content) { visit(content, name); }, value);
  }

  std::vector<Entry> takeEntries() { return std::move(entries_); }

 private:
  template <class Plain>
  void visit(const Plain& plain, const std::string& name) {
    add(name, Attribute(plain));
  }

  void visit(Node* node, const std::string& name) {
    std::visit([&](const auto& content) { visit(content, name); }, node->content);
  }

  void visit(const Tensor& tensor, const std::string& name) { add(name, tensor); }

  void visit(const Skipped& skipped, const std::string& name) { add(name, skipped); }

  void visit(const List& list, const std::string& name) {
    if (const std::optional<Tensor> tensor = plainLists_.toTensor(list)) {
      add(name, *tensor);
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

  void walkChild(const Value& child, const std::string& parent, const std::string& key) {
    if (++depth_ > maxNesting) {
      failTooDeep();
    }
    const std::string name = names::join(parent, key);
    // One long key is repeated in the name of everything below it.
    reading_.budget->spend(std::ssize(name));
    walk(child, name);
    --depth_;
  }

  void add(const std::string& name, decltype(Entry::content) content) {
    if (std::ssize(entries_) >= reading_.maxNames) {
      failTooManyNames(reading_.maxNames);
    }
    reading_.progress.report("Listing", 0);
    entries_.push_back({unusedName(depth_ == 0 ? stem_ : name), std::move(content)});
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
  PlainLists plainLists_;
  int depth_ = 0;
  std::unordered_map<std::string, int64_t> usesOfName_;
  std::vector<Entry> entries_;
};

}  // namespace

std::vector<Entry> nameEntries(const Value& root, std::string_view stem, Reading& reading) {
  Namer namer(stem, reading);
  namer.walk(root, "");
  return namer.takeEntries();
}

void failTooManyNames(int64_t limit) {
  fail("has more than {} names. Raise --max-names, or save less in one file.", limit);
}

}  // namespace batchscope::formats
