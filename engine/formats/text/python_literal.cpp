#include "engine/formats/text/python_literal.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/formats/text/numbers.h"
#include "engine/formats/text/printed_tensor.h"
#include "engine/formats/text/text_encoding.h"

namespace batchscope::formats {
namespace {

constexpr std::string_view parameterPrefix = "Parameter containing:";

bool isWordLetter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.' ||
         letter == '+' || letter == '-';
}

/// The items between brackets. Keywords, and the pairs of a dict, are `named`.
struct Items {
  List plain;
  Dict named;
};

class LiteralParser {
 public:
  LiteralParser(std::string_view text, Reading& reading)
      : text_(text), reading_(reading), tree_(reading.tree) {}

  Value parseAll() {
    const Value value = parseValue();
    skipSpace();
    if (place_ < text_.size()) {
      failHere("there is more after the first value");
    }
    return value;
  }

 private:
  Value parseValue() {
    skipSpace();
    if (take(parameterPrefix)) {
      skipSpace();
    }
    if (++values_ % 65536 == 0) {
      reading_.progress.report("Parsing",
                               static_cast<double>(place_) / static_cast<double>(text_.size()));
    }
    if (text_.substr(place_).starts_with("...")) {
      fail(
          "has ... where values were left out in printing ({}). Use torch.save, or print "
          ".tolist().",
          placeInText(text_, place_));
    }
    if (take("[")) {
      return listOf(parseItems(']'));
    }
    if (take("(")) {
      return listOf(parseItems(')'));
    }
    if (take("{")) {
      Items items = parseItems('}');
      return items.plain.empty() ? tree_.add(std::move(items.named)) : listOf(std::move(items));
    }
    if (take("'") || take("\"")) {
      return parseString(text_[place_ - 1]);
    }
    return take("<") ? parseDescription() : parseWord();
  }

  Value listOf(Items items) {
    if (!items.named.empty()) {
      failHere("a list holds keys");
    }
    return tree_.add(std::move(items.plain));
  }

  /// Parses the items up to `closer`. Commas are optional, since NumPy parts its numbers by white
  /// space alone.
  Items parseItems(char closer) {
    if (++depth_ > maxNesting) {
      failTooDeep();
    }
    Items items;
    for (skipSpace(); !take({&closer, 1}); skipSpace()) {
      const Value value = parseValue();
      skipSpace();
      if (take(closer == '}' ? ":" : "=")) {
        items.named.emplace_back(value, parseValue());
        skipSpace();
      } else {
        requireNoBareWord(value);
        items.plain.push_back(value);
      }
      take(",");
    }
    reading_.budget->spend(std::ssize(items.plain) * int64_t{sizeof(Value)});
    --depth_;
    return items;
  }

  void requireNoBareWord(const Value& value) const {
    if (value == bareWord_ && value != Value()) {
      failHere(fmt::format("\"{:.40}\" is no value", *as<std::string>(value)));
    }
  }

  Value parseString(char quote) {
    std::string text;
    for (char letter = takeLetter(); letter != quote; letter = takeLetter()) {
      if (letter == '\\') {
        appendEscape(text);
      } else {
        text += letter;
      }
    }
    return tree_.add(std::move(text));
  }

  void appendEscape(std::string& text) {
    constexpr std::string_view letters = "nrtabfv0\\'\"";
    constexpr std::string_view meanings{"\n\r\t\a\b\f\v\0\\'\"", letters.size()};
    const char letter = takeLetter();
    if (const size_t kind = std::string_view("xuU").find(letter); kind != std::string_view::npos) {
      const std::string_view digits = text_.substr(place_, size_t{2} << kind);
      uint32_t code = 0;
      if (std::from_chars(digits.begin(), digits.end(), code, 16).ptr != digits.end()) {
        failHere("an escape lacks its digits");
      }
      place_ += digits.size();
      appendUtf8(text, code);
    } else if (const size_t which = letters.find(letter); which != std::string_view::npos) {
      text += meanings[which];
    } else {
      text += {'\\', letter};
    }
  }

  /// Parses an object's description, such as `<MulBackward0>`.
  Value parseDescription() {
    const size_t start = place_ - 1;
    for (int open = 1; open > 0;) {
      const char letter = takeLetter();
      open += static_cast<int>(letter == '<') - static_cast<int>(letter == '>');
    }
    return tree_.add(std::string(text_.substr(start, place_ - start)));
  }

  Value parseWord() {
    const size_t start = place_;
    while (place_ < text_.size() && isWordLetter(text_[place_])) {
      ++place_;
    }
    const std::string_view word = text_.substr(start, place_ - start);
    if (word.empty()) {
      failHere(place_ == text_.size() ? "it is cut off" : "a value was expected");
    }
    if (const std::optional<Value> number = parseNumber(word, tree_)) {
      return *number;
    }
    if (take("(")) {
      return valueOfCall(word, parseItems(')'));
    }
    if (word == "True" || word == "np.True_" || word == "False" || word == "np.False_") {
      return word.find("True") != std::string_view::npos;
    }
    if (word == "None") {
      return {};
    }
    // Only a dtype may stand alone. Any other word has to be a keyword, or a keyword's value.
    const Value text = tree_.add(std::string(word));
    bareWord_ = word.starts_with("torch.") ? Value() : text;
    return text;
  }

  Value valueOfCall(std::string_view callee, const Items& arguments) {
    const Value keywords = tree_.add(arguments.named);
    const Value first = arguments.plain.empty() ? Value() : arguments.plain.front();
    const std::string_view name = names::lastPart(callee);
    if ((name == "tensor" || name == "array") && !arguments.plain.empty()) {
      return printedTensor(first, keywords, name == "tensor" ? DType::Float32 : DType::Float64,
                           reading_);
    }
    if (name == "device") {
      return deviceText(first != Value() ? first : valueAt(keywords, "type"),
                        valueAt(keywords, "index"));
    }
    if (name == "OrderedDict") {
      return orderedDict(first);
    }
    const bool wrapsOneValue = callee == "torch.Size" || callee == "list" || callee == "dtype" ||
                               callee.starts_with("np.") || callee.starts_with("numpy.");
    if (!wrapsOneValue || arguments.plain.size() != 1) {
      failHere(fmt::format("{:.60}(...) is not understood", callee));
    }
    return first;
  }

  Value deviceText(const Value& type, const Value& index) {
    const auto* name = as<std::string>(type);
    if (name == nullptr) {
      failHere("a device has no type");
    }
    const auto* number = std::get_if<int64_t>(&index);
    return number != nullptr ? tree_.add(fmt::format("{}:{}", *name, *number)) : type;
  }

  Value orderedDict(const Value& content) {
    if (as<Dict>(content) != nullptr) {
      return content;
    }
    Dict dict;
    const List none;
    for (const Value& item : as<List>(content) != nullptr ? *as<List>(content) : none) {
      const List* pair = as<List>(item);
      if (pair == nullptr || pair->size() != 2) {
        failHere("an OrderedDict holds something other than pairs");
      }
      dict.emplace_back(pair->front(), pair->back());
    }
    return tree_.add(std::move(dict));
  }

  void skipSpace() { place_ = std::min(text_.find_first_not_of(" \t\r\n", place_), text_.size()); }

  bool take(std::string_view expected) {
    const bool found = text_.substr(place_).starts_with(expected);
    place_ += found ? expected.size() : 0;
    return found;
  }

  char takeLetter() {
    if (place_ == text_.size()) {
      failHere("it is cut off");
    }
    return text_[place_++];
  }

  [[noreturn]] void failHere(std::string_view problem) const {
    fail("cannot be read at {}: {}. Copy all that Python printed, or use torch.save.",
         placeInText(text_, place_), problem);
  }

  std::string_view text_;
  Reading& reading_;
  Tree& tree_;
  size_t place_ = 0;
  int depth_ = 0;
  int64_t values_ = 0;
  Value bareWord_;  ///< This is the latest word that is no value by itself.
};

}  // namespace

bool startsAsPythonLiteral(std::string_view text) {
  static constexpr std::array<std::string_view, 8> openings{
      "[", "(", "{", "tensor(", "array(", "torch.Size(", "OrderedDict(", parameterPrefix};
  return std::ranges::any_of(openings, [start = trimmed(text)](std::string_view opening) {
    return start.starts_with(opening);
  });
}

Value readPythonLiteral(std::string_view text, Reading& reading) {
  return LiteralParser(text, reading).parseAll();
}

}  // namespace batchscope::formats
