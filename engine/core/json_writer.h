#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace batchscope {

/// Builds one JSON object. It is open from the start, and finish() closes it.
class JsonWriter {
 public:
  JsonWriter();
  JsonWriter(JsonWriter&&) noexcept;
  JsonWriter& operator=(JsonWriter&&) noexcept;
  ~JsonWriter();

  /// Returns an object that opens with `"schema": 1`, as everything that --json prints does.
  static JsonWriter report();

  JsonWriter& key(std::string_view name);
  void text(std::string_view value);
  void integer(int64_t value);
  void integerOrNull(std::optional<int64_t> value);
  void integers(std::span<const int64_t> values);
  void boolean(bool value);
  void unsignedInteger(uint64_t value);
  void null();
  void texts(std::span<const std::string> values);

  /// Writes a number so that it reads back exactly. What JSON has no number for becomes "nan",
  /// "inf" or "-inf".
  void number(double value);

  void beginObject();
  void endObject();
  void beginArray();
  void endArray();

  std::string finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace batchscope
