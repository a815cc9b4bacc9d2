#include "engine/formats/text_reader.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/json_reader.h"
#include "engine/formats/text_encoding.h"

namespace batchscope::formats {

Parsed readText(const SharedInput& input, Reading& reading) {
  reading.budget->spend(input->size());
  const std::string text = decodeText(input->readString(0, input->size()));
  if (trimmed(text).empty()) {
    fail("holds nothing but white space. Save the batch again.");
  }
  if (trimmed(text).starts_with('<')) {
    fail("is a web page or XML, not a dump. Download the raw file instead.");
  }

  const JsonResult json = parseJson(text, reading);
  if (!json.root) {
    fail("is not valid JSON at {}: {}. Write it with json.dump.", placeInText(text, json.offset),
         json.problem);
  }
  return {"json", *json.root};
}

}  // namespace batchscope::formats
