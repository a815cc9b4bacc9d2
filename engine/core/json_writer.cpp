#include "engine/core/json_writer.h"

#include <cmath>

#include <fmt/core.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include "engine/core/text.h"

namespace batchscope {

struct JsonWriter::State {
  rapidjson::StringBuffer buffer;
  // ASCII output escapes the control characters beyond ASCII too, which some terminals obey.
  rapidjson::Writer<rapidjson::StringBuffer, rapidjson::UTF8<>, rapidjson::ASCII<>> writer{buffer};
};

JsonWriter::JsonWriter() : state_(std::make_unique<State>()) {
  beginObject();
}

JsonWriter::JsonWriter(JsonWriter&&) noexcept = default;
JsonWriter& JsonWriter::operator=(JsonWriter&&) noexcept = default;
JsonWriter::~JsonWriter() = default;

JsonWriter JsonWriter::report() {
  JsonWriter json;
  json.key("schema").integer(1);
  return json;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  text(name);
  return *this;
}

void JsonWriter::text(std::string_view value) {
  const std::string valid = repairUtf8(value);
  state_->writer.String(valid.c_str(), static_cast<rapidjson::SizeType>(valid.size()));
}

void JsonWriter::integer(int64_t value) {
  state_->writer.Int64(value);
}

void JsonWriter::integerOrNull(std::optional<int64_t> value) {
  if (value) {
    integer(*value);
  } else {
    null();
  }
}

void JsonWriter::integers(std::span<const int64_t> values) {
  beginArray();
  for (const int64_t value : values) {
    integer(value);
  }
  endArray();
}

void JsonWriter::unsignedInteger(uint64_t value) {
  state_->writer.Uint64(value);
}

void JsonWriter::null() {
  state_->writer.Null();
}

void JsonWriter::texts(std::span<const std::string> values) {
  beginArray();
  for (const std::string& value : values) {
    text(value);
  }
  endArray();
}

void JsonWriter::boolean(bool value) {
  state_->writer.Bool(value);
}

void JsonWriter::number(double value) {
  if (!std::isfinite(value)) {
    text(std::isnan(value) ? "nan" : fmt::format("{}", value));
    return;
  }
  std::string digits = fmt::format("{}", value);
  if (digits.find_first_of(".e") == std::string::npos) {
    digits += ".0";
  }
  state_->writer.RawValue(digits.c_str(), digits.size(), rapidjson::kNumberType);
}

void JsonWriter::beginObject() {
  state_->writer.StartObject();
}

void JsonWriter::endObject() {
  state_->writer.EndObject();
}

void JsonWriter::beginArray() {
  state_->writer.StartArray();
}

void JsonWriter::endArray() {
  state_->writer.EndArray();
}

std::string JsonWriter::finish() {
  endObject();
  return {state_->buffer.GetString(), state_->buffer.GetSize()};
}

}  // namespace batchscope
