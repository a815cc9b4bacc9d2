#include "engine/formats/text/trace_events.h"

#include <array>

#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "engine/core/error.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/formats/text/text_encoding.h"
#include "engine/formats/tree.h"

namespace batchscope::formats {
namespace {

// RapidJSON names the handler's methods, and calls them without virtual dispatch.
// NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
class TraceHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TraceHandler> {
 public:
  explicit TraceHandler(std::function<void(const TraceEvent&)> take) : take_(std::move(take)) {}

  bool Key(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    if (depth_ <= InArguments) {
      keys_.at(depth_).assign(text, length);
    }
    return true;
  }

  bool StartObject() {
    if (descend() == InEvent) {
      event_ = {};
    }
    return true;
  }

  bool EndObject(rapidjson::SizeType /*members*/) {
    if (depth_-- == InEvent && isInEvents()) {
      take_(event_);
    }
    return true;
  }

  bool StartArray() {
    descend();
    if (depth_ == InInputs) {
      input_ = 0;
      event_.hasShapes |= isInShapes();
    } else if (depth_ > InInputs) {
      product_.reset();
    }
    return true;
  }

  bool EndArray(rapidjson::SizeType /*elements*/) {
    if (depth_ > InInputs && isInShapes()) {
      input().elements += std::exchange(product_, std::nullopt).value_or(0);
      input_ += depth_ == InShape ? 1 : 0;
    }
    --depth_;
    return true;
  }

  bool String(const char* letters, rapidjson::SizeType length, bool /*copy*/) {
    const std::string_view text(letters, length);
    if (depth_ == InEvent) {
      takeField(keys_[InEvent], text);
    } else if (depth_ == InArguments && keys_[InEvent] == "args") {
      takeArgument(keys_[InArguments], text);
    } else if (depth_ == InInputs && keys_[InArguments] == "Input type") {
      input().type = text;
      ++input_;
    } else if (depth_ > InInputs && isInShapes()) {
      const double size = parseDecimal(text).value_or(0);
      product_ = product_.value_or(1) * size;
      if (depth_ == InShape) {
        input().sizes.push_back(size);
      }
    }
    return true;
  }

  bool RawNumber(const char* text, rapidjson::SizeType length, bool copy) {
    return String(text, length, copy);
  }

 private:
  enum Depth : uint8_t { InRoot = 1, InEvents, InEvent, InArguments, InInputs, InShape };

  int descend() {
    if (++depth_ > maxNesting) {
      failTooDeep();
    }
    if (depth_ <= InArguments) {
      keys_.at(depth_).clear();
    }
    return depth_;
  }

  bool isInEvents() const { return keys_[InRoot] == "traceEvents"; }

  bool isInShapes() const {
    return keys_[InArguments] == "Input Dims" || keys_[InArguments] == "Input dims";
  }

  TraceInput& input() {
    event_.inputs.resize(std::max(event_.inputs.size(), input_ + 1));
    return event_.inputs[input_];
  }

  void takeField(std::string_view key, std::string_view text) {
    if (key == "cat") {
      event_.category = text;
    } else if (key == "name") {
      event_.name = text;
    } else if (key == "pid") {
      event_.process = text;
    } else if (key == "tid") {
      event_.thread = text;
    } else if (key == "ts") {
      event_.start = parseDecimal(text).value_or(0);
    } else if (key == "dur") {
      event_.duration = parseDecimal(text).value_or(0);
    }
  }

  void takeArgument(std::string_view key, std::string_view text) {
    if (key == "External id" || key == "external id") {
      event_.externalId = text;
    } else if (key == "correlation") {
      event_.correlation = text;
    }
  }

  std::function<void(const TraceEvent&)> take_;
  std::array<std::string, InArguments + 1> keys_;  ///< Each open object has its latest key here.
  int depth_ = 0;
  TraceEvent event_;
  size_t input_ = 0;
  std::optional<double> product_;
};

// NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

}  // namespace

void readTraceEvents(std::string_view text, Progress& progress,
                     const std::function<void(const TraceEvent&)>& take) {
  constexpr unsigned flags = rapidjson::kParseNanAndInfFlag |
                             rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseIterativeFlag;
  constexpr int64_t eventsPerReport = 4096;
  rapidjson::MemoryStream stream(text.data(), text.size());
  int64_t events = 0;
  TraceHandler handler([&](const TraceEvent& event) {
    if (++events % eventsPerReport == 0) {
      progress.report("Parsing",
                      static_cast<double>(stream.Tell()) / static_cast<double>(text.size()));
    }
    take(event);
  });
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(stream, handler);
  if (result.IsError() && result.Offset() >= text.size()) {
    fail("is a trace that is cut off. If it is still being written, wait; else export it again.");
  }
  if (result.IsError()) {
    fail("is a trace that is no valid JSON at {}. Export it again.",
         placeInText(text, result.Offset()));
  }
}

}  // namespace batchscope::formats
