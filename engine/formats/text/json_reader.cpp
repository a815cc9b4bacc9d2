#include "engine/formats/text/json_reader.h"

#include <array>
#include <cctype>

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/text/numbers.h"
#include "engine/formats/text/text_encoding.h"

namespace batchscope::formats {
namespace {

// RapidJSON names the handler's methods, and calls them without virtual dispatch.
// NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
 public:
  TreeBuilder(Reading& reading, const rapidjson::MemoryStream& stream, size_t size)
      : reading_(reading), stream_(stream), size_(size) {}

  Value root() const { return pending_.front(); }

  bool Null() { return push({}); }

  bool Bool(bool value) { return push(value); }

  // RapidJSON's own conversion is off in the last digit for some numbers.
  bool RawNumber(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    const std::optional<Value> number = parseNumber({text, length}, reading_.tree);
    return number && push(*number);
  }

  bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    return push(reading_.tree.add(std::string(text, length)));
  }

  bool StartObject() { return open(); }

  bool StartArray() { return open(); }

  bool EndArray(rapidjson::SizeType /*count*/) { return push(reading_.tree.add(close())); }

  bool EndObject(rapidjson::SizeType /*count*/) {
    const List keysAndValues = close();
    Dict dict;
    for (size_t index = 0; index < keysAndValues.size(); index += 2) {
      dict.emplace_back(keysAndValues[index], keysAndValues[index + 1]);
    }
    return push(reading_.tree.add(std::move(dict)));
  }

 private:
  bool push(Value value) {
    constexpr size_t valuesPerReport = 65536;
    if (++values_ % valuesPerReport == 0) {
      reading_.budget->spend(valuesPerReport * sizeof(Value));
      reading_.progress.report("Parsing",
                               static_cast<double>(stream_.Tell()) / static_cast<double>(size_));
    }
    pending_.push_back(value);
    return true;
  }

  bool open() {
    if (std::ssize(starts_) == maxNesting) {
      failTooDeep();
    }
    starts_.push_back(std::ssize(pending_));
    return true;
  }

  List close() {
    List items(pending_.begin() + starts_.back(), pending_.end());
    pending_.resize(starts_.back());
    starts_.pop_back();
    return items;
  }

  Reading& reading_;
  const rapidjson::MemoryStream& stream_;
  size_t size_;
  size_t values_ = 0;
  List pending_;                 ///< These are the items of all containers that are still open.
  std::vector<int64_t> starts_;  ///< Each open container's items begin at this index.
};

/// Hands all but the bulk on to a TreeBuilder.
class BulkFilter : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, BulkFilter> {
 public:
  BulkFilter(TreeBuilder& builder, const JsonBulk& bulk) : builder_(builder), bulk_(bulk) {}

  bool Null() { return isInBulk() ? takeScalar({}) : builder_.Null(); }

  bool Bool(bool value) { return isInBulk() ? takeScalar(value) : builder_.Bool(value); }

  bool RawNumber(const char* text, rapidjson::SizeType length, bool copy) {
    if (!isInBulk()) {
      return builder_.RawNumber(text, length, copy);
    }
    const std::optional<int64_t> number = parseInteger({text, length});
    return takeScalar(number ? Value(*number) : Value());
  }

  bool String(const char* text, rapidjson::SizeType length, bool copy) {
    if (!isInBulk()) {
      return builder_.String(text, length, copy);
    }
    if (place_ != Place::List) {
      return takeScalar({});
    }
    if (depth_ == bulkDepth || std::exchange(lacksText_, false)) {
      bulk_.take(std::string_view(text, length), listed_++);
    }
    return true;
  }

  bool Key(const char* text, rapidjson::SizeType length, bool copy) {
    if (depth_ <= bulkDepth && place_ != Place::Skipped) {
      keys_.at(depth_ - 1).assign(text, length);
    }
    return isInBulk() || builder_.String(text, length, copy);
  }

  bool StartObject() { return open(Place::Object); }

  bool StartArray() { return open(Place::List); }

  bool EndObject(rapidjson::SizeType count) { return staysInBulk() || builder_.EndObject(count); }

  bool EndArray(rapidjson::SizeType count) { return staysInBulk() || builder_.EndArray(count); }

 private:
  static constexpr int bulkDepth = 3;

  enum class Place : uint8_t { Tree, Skipped, Object, List };

  bool isInBulk() const { return place_ != Place::Tree; }

  bool takeScalar(const Value& value) {
    if (place_ == Place::Object && depth_ == bulkDepth) {
      bulk_.take(keys_.back(), value);
    } else if (place_ == Place::List && (depth_ == bulkDepth || lacksText_)) {
      bulk_.take(std::nullopt, listed_);
    }
    return true;
  }

  bool open(Place container) {
    if (isInBulk()) {
      if (place_ == Place::Object || container == Place::Object || depth_ > bulkDepth) {
        takeScalar({});
      }
      lacksText_ = lacksText_ || depth_ == bulkDepth;
      if (++depth_ > maxNesting) {
        failTooDeep();
      }
      return true;
    }
    if (++depth_ == bulkDepth && keys_[0] == bulk_.owner) {
      place_ = keys_[1] == bulk_.skipped ? Place::Skipped : place_;
      place_ = keys_[1] == bulk_.table ? container : place_;
    }
    return builder_.StartObject();
  }

  bool staysInBulk() {
    if (place_ == Place::List && depth_ > bulkDepth) {
      takeScalar({});
    }
    lacksText_ = false;
    place_ = --depth_ < bulkDepth ? Place::Tree : place_;
    return isInBulk();
  }

  TreeBuilder& builder_;
  const JsonBulk& bulk_;
  std::array<std::string, bulkDepth> keys_;  ///< Each open object has its latest key here.
  int depth_ = 0;
  Place place_ = Place::Tree;
  int64_t listed_ = 0;
  bool lacksText_ = false;  ///< An entry of the list has opened, and has shown no text yet.
};

// NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

std::string problemText(rapidjson::ParseErrorCode code) {
  std::string text = rapidjson::GetParseError_En(code);
  text.front() = static_cast<char>(std::tolower(text.front()));
  text.pop_back();
  return text;
}

}  // namespace

JsonResult parseJson(std::string_view text, Reading& reading, const JsonBulk* bulk) {
  constexpr unsigned flags = rapidjson::kParseNanAndInfFlag |
                             rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseIterativeFlag;
  rapidjson::MemoryStream stream(text.data(), text.size());
  TreeBuilder builder(reading, stream, text.size());
  const auto parseInto = [&stream](auto&& handler) {
    return rapidjson::Reader().Parse<flags>(stream, handler);
  };
  const rapidjson::ParseResult result =
      bulk != nullptr ? parseInto(BulkFilter(builder, *bulk)) : parseInto(builder);
  if (result.IsError()) {
    const bool cutOff = result.Offset() >= text.size();
    return {std::nullopt, cutOff ? "it is cut off" : problemText(result.Code()), result.Offset()};
  }
  return {builder.root()};
}

Value readJsonLine(std::string_view line, bool mayHaveBadBytes, Reading& reading) {
  const auto columnOf = [line](size_t offset) {
    return characterCount(line.substr(0, offset)) + 1;
  };
  if (const std::optional<size_t> bad = mayHaveBadBytes ? firstBadByte(line) : std::nullopt) {
    return reading.tree.add(Skipped{
        fmt::format("it {} at column {}", line[*bad] == '\0' ? "has a NUL byte" : "is not UTF-8",
                    columnOf(*bad))});
  }
  const JsonResult json = parseJson(line, reading);
  return json.root ? *json.root
                   : reading.tree.add(Skipped{fmt::format("it is not valid JSON at column {}: {}",
                                                          columnOf(json.offset), json.problem)});
}

Value requireJson(std::string_view text, Reading& reading, std::string_view advice,
                  const JsonBulk* bulk) {
  const JsonResult json = parseJson(text, reading, bulk);
  if (!json.root) {
    fail("is not valid JSON at {}: {}. {}", placeInText(text, json.offset), json.problem, advice);
  }
  return *json.root;
}

}  // namespace batchscope::formats
