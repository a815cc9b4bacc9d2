#pragma once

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

/// JSON, with the NaN, Infinity and -Infinity that Python writes. Throws only past a limit.
JsonResult parseJson(std::string_view text, Reading& reading);

/// Throws Error, with the place and then `advice`, for text that is no JSON.
Value requireJson(std::string_view text, Reading& reading, std::string_view advice);

}  // namespace batchscope::formats
