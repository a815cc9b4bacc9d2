#include "engine/formats/text/text_reader.h"

#include <algorithm>
#include <cctype>

#include "engine/core/error.h"
#include "engine/core/memory.h"
#include "engine/core/text.h"
#include "engine/formats/text/json_reader.h"
#include "engine/formats/text/numbers.h"
#include "engine/formats/text/python_literal.h"
#include "engine/formats/text/text_encoding.h"
#include "engine/formats/text/yaml_reader.h"

namespace batchscope::formats {
namespace {

/// Returns the lines of a text that are not blank.
std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines = splitAtAny(text, "\r\n");
  std::erase_if(lines, [](std::string_view line) { return trimmed(line).empty(); });
  return lines;
}

/// Reads a text as JSON Lines. Returns nothing unless the first line is a whole object or array.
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

/// Returns a line without its comment. What a spreadsheet writes for a formula that failed is no
/// comment.
std::string_view withoutComment(std::string_view line) {
  static constexpr std::array<std::string_view, 7> failures{"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                                            "#NUM!",   "#REF!", "#VALUE!"};
  const std::string_view comment = line.substr(std::min(line.find('#'), line.size()));
  const auto opensComment = [comment](std::string_view word) { return comment.starts_with(word); };
  return std::ranges::any_of(failures, opensComment) ? line
                                                     : line.substr(0, line.size() - comment.size());
}

std::vector<std::string_view> wordsOfRow(std::string_view line) {
  return splitAtAny(withoutComment(line), ",; \t");
}

/// Says what a spreadsheet may have meant otherwise than we read it, or returns an empty text if
/// there is no doubt.
std::string_view doubtAboutRow(std::string_view line) {
  const std::string_view row = trimmed(withoutComment(line));
  if (row.find(",,") != std::string_view::npos || row.find(";;") != std::string_view::npos) {
    return "an empty cell was left out";
  }
  const bool hasCommaInCell = std::ranges::adjacent_find(row, [](char left, unsigned char right) {
                                return left == ',' && std::isdigit(right) != 0;
                              }) != row.end();
  return hasCommaInCell && row.find_first_of(";\t") != std::string_view::npos
             ? "a comma was read as parting two numbers. For a decimal, write a point"
             : "";
}

void noteDoubtfulRow(std::string_view text, Reading& reading) {
  for (const std::string_view line : linesOf(text)) {
    if (const std::string_view doubt = doubtAboutRow(line); !doubt.empty()) {
      reading.notes.push_back(fmt::format("In the row at {}, {}.",
                                          placeInText(text, line.data() - text.data()), doubt));
      return;
    }
  }
}

[[noreturn]] void failAsUnknownText(std::string_view text, Reading& reading) {
  std::string cause;
  for (const std::string_view line : linesOf(text)) {
    const std::vector<std::string_view> words = wordsOfRow(line);
    const auto word = std::ranges::find_if(
        words, [&](std::string_view each) { return !parseNumber(each, reading.tree); });
    if (word != words.end()) {
      cause = fmt::format(": \"{:.40}\" at {} is no number", *word,
                          placeInText(text, word->data() - text.data()));
      break;
    }
  }
  fail(
      "is text, but neither JSON, YAML, printed tensors nor bare numbers{}. Save the batch with "
      "torch.save.",
      cause);
}

/// Reads rows of numbers as numpy.savetxt writes them, or as people type them. Returns nothing if
/// the text holds anything else.
std::optional<Value> readBareNumbers(std::string_view text, Reading& reading) {
  std::vector<List> rows;
  for (const std::string_view line : linesOf(text)) {
    List row;
    for (const std::string_view word : wordsOfRow(line)) {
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

Parsed readText(const SharedByteSource& input, Reading& reading) {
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
    noteDoubtfulRow(text, reading);
    return {"text", *numbers};
  }
  if (const std::optional<Value> yaml =
          readYaml(text, reading, ", nor JSON, printed tensors or numbers. Use torch.save.")) {
    return {"yaml", *yaml};
  }
  failAsUnknownText(text, reading);
}

}  // namespace batchscope::formats
