#include "engine/formats/text/text_reader.h"

#include <algorithm>
#include <cctype>

#include "engine/core/error.h"
#include "engine/core/memory.h"
#include "engine/core/text.h"
#include "engine/formats/text/bare_numbers.h"
#include "engine/formats/text/json_reader.h"
#include "engine/formats/text/python_literal.h"
#include "engine/formats/text/text_encoding.h"
#include "engine/formats/text/yaml_reader.h"

namespace batchscope::formats {
namespace {

bool isContainer(const JsonResult& json) {
  return json.root && (as<List>(*json.root) != nullptr || as<Dict>(*json.root) != nullptr);
}

/// Returns whether a text is JSON Lines: its first line is a whole object or array. Where its name
/// says that it is, the second will do, so that the first may be the one that is broken.
bool isJsonLines(const std::vector<std::string_view>& lines, bool isNamedSo, Reading& reading) {
  const auto isWhole = [&](size_t line) { return isContainer(parseJson(lines[line], reading)); };
  return isWhole(0) || (isNamedSo && lines.size() > 1 && lines[1].starts_with('{') && isWhole(1));
}

/// Reads a text as JSON Lines, or returns nothing if it is not. A line that is no JSON is skipped,
/// and says why. If every line has a bad byte, the fault is that of the whole file.
std::optional<Value> readJsonLines(std::string_view text, bool isNamedSo, bool hasBadBytes,
                                   Reading& reading) {
  const std::vector<std::string_view> lines = filledLinesOf(text);
  const auto isDamaged = [](std::string_view line) { return firstBadByte(line).has_value(); };
  if ((hasBadBytes && std::ranges::all_of(lines, isDamaged)) ||
      !isJsonLines(lines, isNamedSo, reading)) {
    return std::nullopt;
  }
  List values;
  const char* counted = text.data();
  int64_t number = 1;
  for (const std::string_view line : lines) {
    for (; counted != line.data(); ++counted) {
      number += *counted == '\n' || (*counted == '\r' && counted[1] != '\n') ? 1 : 0;
    }
    values.push_back(readJsonLine(line, hasBadBytes, reading));
    reading.lineOfItem.push_back(number);
  }
  return reading.tree.add(std::move(values));
}

[[noreturn]] void failAsJson(std::string_view text, const JsonResult& json) {
  fail("is not valid JSON at {}: {}. Write it with json.dump.", placeInText(text, json.offset),
       json.problem);
}

/// Reads what Python printed. If that fails for a file that was meant to be JSON, the message says
/// what is wrong with it as JSON.
Value readPrinted(std::string_view text, bool meantAsJson, const JsonResult& json,
                  Reading& reading) {
  try {
    return readPythonLiteral(text, reading);
  } catch (const LimitError&) {
    throw;
  } catch (const Error&) {
    if (meantAsJson) {
      failAsJson(text, json);
    }
    throw;
  }
}

}  // namespace

Parsed readText(const SharedByteSource& input, Reading& reading) {
  reading.budget->spend(input->size());
  requireMemory(input->size(), 8, "reading this text");
  const std::string text = decodeUnchecked(input->readString(0, input->size()));
  const std::string& name = input->name();
  if (firstBadByte(text)) {
    if (const auto lines = readJsonLines(text, name.ends_with(".jsonl"), true, reading)) {
      return {"jsonl", *lines};
    }
    requireUtf8(text);
  }
  if (trimmed(text).empty()) {
    fail("holds nothing but white space. Save the batch again.");
  }
  if (trimmed(text).starts_with('<') && !trimmed(text).starts_with("<<")) {
    fail("is a web page or XML, not a dump. Download the raw file instead.");
  }

  const JsonResult json = parseJson(text, reading);
  const bool isOneJsonLine =
      name.ends_with(".jsonl") && trimmed(text).find('\n') == std::string_view::npos;
  if (const auto lines = !json.root || isOneJsonLine
                             ? readJsonLines(text, name.ends_with(".jsonl"), false, reading)
                             : std::nullopt) {
    return {"jsonl", *lines};
  }
  if (json.root) {
    return {"json", *json.root};
  }
  if (startsAsPythonLiteral(text) && !name.ends_with(".yaml") && !name.ends_with(".yml")) {
    return {"text", readPrinted(text, name.ends_with(".json"), json, reading)};
  }
  if (const std::optional<Value> numbers = readBareNumbers(text, reading)) {
    return {"text", *numbers};
  }
  if (const std::optional<Value> yaml =
          readYaml(text, reading, ", nor JSON, printed tensors or numbers. Use torch.save.")) {
    return {"yaml", *yaml};
  }
  failAsUnknownText(text, reading);
}

}  // namespace batchscope::formats
