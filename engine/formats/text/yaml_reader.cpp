#include "engine/formats/text/yaml_reader.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <map>
#include <set>
#include <sstream>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/naming.h"
#include "engine/formats/text/numbers.h"
#include "engine/formats/text/python_literal.h"

namespace batchscope::formats {
namespace {

constexpr std::string_view standardTags = "tag:yaml.org,2002:";

std::optional<Value> yamlNumber(std::string_view text, Tree& tree) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::string_view magnitude =
      text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  if (isAnyOf(magnitude, {".inf", ".Inf", ".INF"})) {
    return text.starts_with('-') ? -infinity : infinity;
  }
  if (isAnyOf(text, {".nan", ".NaN", ".NAN"})) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  if ((text.starts_with("0x") || text.starts_with("0o")) &&
      text.find('-') == std::string_view::npos) {
    int64_t value = 0;
    const auto [end, error] =
        std::from_chars(text.begin() + 2, text.end(), value, text[1] == 'x' ? 16 : 8);
    return error == std::errc() && end == text.end() ? std::optional<Value>(value) : std::nullopt;
  }
  // The bare words nan and inf are strings here.
  const bool startsAsNumber = magnitude.find_first_of("0123456789.") == 0;
  return startsAsNumber ? parseNumber(text, tree) : std::nullopt;
}

/// Builds from the parser's events, so that an alias is a reference and never a copy.
class YamlBuilder final : public YAML::EventHandler {
 public:
  explicit YamlBuilder(Reading& reading) : reading_(reading), tree_(reading.tree) {}

  const List& documents() const { return documents_; }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { anchors_.clear(); }

  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& /*mark*/, YAML::anchor_t anchor) override { add({}, anchor); }

  void OnAlias(const YAML::Mark& /*mark*/, YAML::anchor_t anchor) override {
    add(anchors_[anchor], YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    requireKnownTag(mark, tag);
    const bool isPlain =
        tag == "?" || (tag.starts_with(standardTags) &&
                       isAnyOf(tag.substr(standardTags.size()), {"int", "float", "bool"}));
    const Value value = isPlain ? plainValue(text) : tree_.add(text);
    if (isPlain && text == "<<") {
      mergeKeys_.insert(value);
    }
    add(value, anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, tag, anchor);
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, tag, anchor);
  }

  void OnSequenceEnd() override { open_.pop_back(); }

  /// Until now the mapping was a list of its keys and values.
  void OnMapEnd() override {
    Dict dict = dictOf(*as<List>(open_.back()));
    std::get<Node*>(open_.back())->content = std::move(dict);
    open_.pop_back();
  }

 private:
  static void requireKnownTag(const YAML::Mark& mark, std::string_view tag) {
    const std::string_view name =
        tag.substr(tag.starts_with(standardTags) ? standardTags.size() : 0);
    if (name.starts_with("python/") && name != "python/tuple") {
      fail(
          "has the tag !!{} at line {}, which only Python can read. Dump .tolist(), or use "
          "torch.save.",
          name, mark.line + 1);
    }
  }

  Value plainValue(const std::string& text) {
    if (isAnyOf(text, {"true", "True", "TRUE", "false", "False", "FALSE"})) {
      return text.size() == 4;
    }
    if (const std::optional<Value> number = yamlNumber(text, tree_)) {
      return *number;
    }
    const bool isPrinted = text.starts_with("tensor(") || text.starts_with("array(") ||
                           text.starts_with("torch.Size(");
    try {
      return isPrinted ? readPythonLiteral(text, reading_) : tree_.add(text);
    } catch (const LimitError&) {
      throw;
    } catch (const Error&) {
      return tree_.add(text);
    }
  }

  void open(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    requireKnownTag(mark, tag);
    if (std::ssize(open_) == maxNesting) {
      failTooDeep();
    }
    const Value container = tree_.add(List());
    add(container, anchor);
    open_.push_back(container);
  }

  void add(Value value, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      anchors_[anchor] = value;
    }
    if (++values_ % 4096 == 0) {
      reading_.progress.report("Parsing", 0);
    }
    (open_.empty() ? documents_ : *as<List>(open_.back())).push_back(value);
  }

  /// As in PyYAML, merged keys come first. A mapping's own value wins, and then the earlier merge.
  Dict dictOf(const List& keysAndValues) {
    Dict own;
    List merged;
    for (size_t index = 0; index + 1 < keysAndValues.size(); index += 2) {
      const Value& value = keysAndValues[index + 1];
      if (as<std::string>(keysAndValues[index]) == nullptr ||
          !mergeKeys_.contains(keysAndValues[index])) {
        own.emplace_back(keysAndValues[index], value);
      } else if (const List* several = as<List>(value)) {
        merged.insert(merged.end(), several->rbegin(), several->rend());
      } else {
        merged.push_back(value);
      }
    }
    if (merged.empty()) {
      return own;
    }
    merged.push_back(tree_.add(std::move(own)));
    return overlaid(merged);
  }

  Dict overlaid(const List& layers) {
    Dict result;
    std::map<std::variant<std::string_view, Value>, size_t> placeOfKey;
    for (const Value& layer : layers) {
      const Dict* entries = as<Dict>(layer);
      if (entries == nullptr) {
        fail("merges something that is no mapping with <<. Correct the YAML.");
      }
      mergedKeys_ += std::ssize(*entries);
      if (mergedKeys_ > 4 * std::min<int64_t>(reading_.maxNames, INT32_MAX)) {
        failTooManyNames(reading_.maxNames);
      }
      for (const auto& [key, value] : *entries) {
        const auto* text = as<std::string>(key);
        const auto [place, isNew] =
            text != nullptr ? placeOfKey.try_emplace(std::string_view(*text), result.size())
                            : placeOfKey.try_emplace(key, result.size());
        if (isNew) {
          result.emplace_back(key, value);
        }
        result[place->second].second = value;
      }
    }
    return result;
  }

  Reading& reading_;
  Tree& tree_;
  List documents_;
  List open_;
  std::set<Value> mergeKeys_;
  std::map<YAML::anchor_t, Value> anchors_;
  int64_t values_ = 0;
  int64_t mergedKeys_ = 0;
};

}  // namespace

std::optional<Value> readYaml(const std::string& text, Reading& reading,
                              std::string_view otherwise) {
  // YAML counts a lone carriage return as a line end, and yaml-cpp does not.
  std::string lines = text;
  if (text.find('\n') == std::string::npos) {
    std::ranges::replace(lines, '\r', '\n');
  }
  std::istringstream stream(std::move(lines));
  YamlBuilder builder(reading);
  try {
    YAML::Parser parser(stream);
    // On some broken input the parser gives empty documents for ever.
    while (parser.HandleNextDocument(builder)) {
      if (builder.documents().size() > text.size() / 2 + 1) {
        fail("is not valid YAML{}", otherwise);
      }
    }
  } catch (const YAML::Exception& error) {
    fail("is not valid YAML at line {} ({}){}", error.mark.line + 1, error.msg, otherwise);
  }

  List documents = builder.documents();
  // A marker after the last document opens an empty one.
  while (documents.size() > 1 && documents.back() == Value()) {
    documents.pop_back();
  }
  const auto isContainer = [](const Value& root) {
    return as<List>(root) != nullptr || as<Dict>(root) != nullptr;
  };
  if (std::ranges::none_of(documents, isContainer)) {
    return std::nullopt;
  }
  return documents.size() == 1 ? documents.front() : reading.tree.add(std::move(documents));
}

}  // namespace batchscope::formats
