#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "engine/formats/reading.h"

namespace batchscope::formats {

struct JsonResult {
  std::optional<Value> root;
  std::string problem;  ///< If there is no root, it says what is wrong at `offset`.
  size_t offset = 0;
};

/// Two members of an object within the root that are too large to be worth a place in the tree.
/// Each stands there as an empty container.
struct JsonBulk {
  std::string_view owner;    ///< This is the root's key for that object.
  std::string_view skipped;  ///< Nothing is kept of this member.
  /// This member gives each of some texts a number. It is either an object from texts to numbers,
  /// or a list in which the place is the number, and each item is a text or a list that opens with
  /// one.
  std::string_view table;
  /// It is given each entry of the table. The text is missing, or the number null, if there is
  /// none.
  std::function<void(std::optional<std::string_view> text, const Value& number)> take;
};

/// Parses JSON, with the NaN, Infinity and -Infinity that Python writes. It throws only past a
/// limit.
JsonResult parseJson(std::string_view text, Reading& reading, const JsonBulk* bulk = nullptr);

/// Returns the value of one line of JSON Lines, or a Skipped that says why it has none.
Value readJsonLine(std::string_view line, bool mayHaveBadBytes, Reading& reading);

/// Throws Error, with the place and then `advice`, for text that is no JSON.
Value requireJson(std::string_view text, Reading& reading, std::string_view advice,
                  const JsonBulk* bulk = nullptr);

}  // namespace batchscope::formats
