#include "engine/formats/text_reader.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/memory.h"
#include "engine/core/text.h"
#include "engine/formats/json_reader.h"
#include "engine/formats/numbers.h"
#include "engine/formats/python_literal.h"
#include "engine/formats/text_encoding.h"
#include "engine/formats/yaml_reader.h"

namespace batchscope::formats {
namespace {

/// Those that are not blank.
std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines = splitAtAny(text, "\r\n");
  std::erase_if(lines, [](std::string_view line) { return trimmed(line).empty(); });
  return lines;
}

/// Nothing unless the first line is a whole object or array.
std::optional<Value> readJsonLines(std::string_view text, Reading& reading) {
  List values;
  for (const std::string_view line : linesOf(text)) {
    const JsonResult json = parseJson(line, reading);
    const bool isContainer =
        json.root && (as<List>(*json.root) != nullptr || as<Dict>(*json.root) != nullptr);
    if (values.empty() && !isContainer) {
      return std::nullopt;
    }
    if (!json.root) {
      fail("is not valid JSON Lines at {}: {}. Correct or remove that line.",
           placeInText(text, line.data() - text.data() + json.offset), json.problem);
    }
    values.push_back(*json.root);
  }
  return reading.tree.add(std::move(values));
}

/// As numpy.savetxt writes them, or as people type them. Nothing if anything else is there.
std::optional<Value> readBareNumbers(std::string_view text, Reading& reading) {
  std::vector<List> rows;
  for (const std::string_view line : linesOf(text)) {
    List row;
    for (const std::string_view word : splitAtAny(line.substr(0, line.find('#')), ",; \t")) {
      const std::optional<Value> number = parseNumber(word, reading.tree);
      if (!number) {
        return std::nullopt;
      }
      row.push_back(*number);
    }
    if (!row.empty()) {
      rows.push_back(std::move(row));
    }
  }
  if (rows.size() <= 1) {
    return rows.empty() ? std::nullopt : std::optional(reading.tree.add(std::move(rows.front())));
  }

  const bool oneColumn = std::ranges::all_of(rows, [](const List& row) { return row.size() == 1; });
  List table;
  for (List& row : rows) {
    table.push_back(oneColumn ? row.front() : reading.tree.add(std::move(row)));
  }
  return reading.tree.add(std::move(table));
}

[[noreturn]] void failAsJson(std::string_view text, const JsonResult& json) {
  fail("is not valid JSON at {}: {}. Write it with json.dump.", placeInText(text, json.offset),
       json.problem);
}

/// For a file that was meant to be JSON, what is wrong with it as JSON is the better message.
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

Parsed readText(const SharedInput& input, Reading& reading) {
  reading.budget->spend(input->size());
  requireMemory(input->size(), 8, "reading this text");
  const std::string text = decodeText(input->readString(0, input->size()));
  if (trimmed(text).empty()) {
    fail("holds nothing but white space. Save the batch again.");
  }
  if (trimmed(text).starts_with('<') && !trimmed(text).starts_with("<<")) {
    fail("is a web page or XML, not a dump. Download the raw file instead.");
  }

  const std::string& name = input->name();
  const JsonResult json = parseJson(text, reading);
  const bool isOneJsonLine =
      name.ends_with(".jsonl") && trimmed(text).find('\n') == std::string_view::npos;
  if (const auto lines =
          !json.root || isOneJsonLine ? readJsonLines(text, reading) : std::nullopt) {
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
  if (const std::optional<Value> yaml = readYaml(text, reading)) {
    return {"yaml", *yaml};
  }
  fail(
      "is text, but neither JSON, YAML, printed tensors nor bare numbers. Save the batch with "
      "torch.save.");
}

}  // namespace batchscope::formats
