#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "engine/formats/reading.h"

namespace batchscope::formats {

struct JsonResult {
  std::optional<Value> root;
  std::string problem;  ///< if there is no root: what is wrong at `offset`
  size_t offset = 0;
};

/// Two members of an object within the root that are too large to be worth a place in the tree.
/// Each stands there as an empty container.
struct JsonBulk {
  std::string_view owner;    ///< This is the root's key for that object.
  std::string_view skipped;  ///< Nothing is kept of this member.
  /// This member numbers texts: as an object of numbers, or by their order in a list, where each is
  /// a text or a list that opens with one.
  std::string_view table;
  /// It is given each entry of the table. The text is missing, or the number null, if there is
  /// none.
  std::function<void(std::optional<std::string_view> text, const Value& number)> take;
};

/// JSON, with the NaN, Infinity and -Infinity that Python writes. Throws only past a limit.
JsonResult parseJson(std::string_view text, Reading& reading, const JsonBulk* bulk = nullptr);

/// Returns the value of one line of JSON Lines, or a Skipped that says why it has none.
Value readJsonLine(std::string_view line, bool mayHaveBadBytes, Reading& reading);

/// Throws Error, with the place and then `advice`, for text that is no JSON.
Value requireJson(std::string_view text, Reading& reading, std::string_view advice,
                  const JsonBulk* bulk = nullptr);

}  // namespace batchscope::formats
