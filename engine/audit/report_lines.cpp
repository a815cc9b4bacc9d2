#include "engine/audit/report_lines.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "engine/check/areas.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/text/json_reader.h"
#include "engine/report/json.h"
#include "engine/session/run_detection.h"

namespace batchscope::audit {
namespace {

using formats::Value;

constexpr std::string_view endingKind = "finished";
constexpr int64_t formatVersion = 1;

void writeTraits(JsonWriter& json, const Traits& traits) {
  // The digest is written as text, so that no reader of JSON rounds it.
  json.key("digest").text(traits.digest ? fmt::format("x{:016x}", *traits.digest) : "none");
  json.key("attention").integerOrNull(traits.attention);
  for (const auto& [key, text] : {std::pair{"task", traits.task}, {"trains", traits.policy}}) {
    if (!text.empty()) {
      json.key(key).text(text);
    }
  }
}

void writeShard(JsonWriter& json, const ShardOfGroup& shard) {
  json.key("cp_shard").beginObject();
  json.key("index").integer(shard.index);
  json.key("count").integer(shard.count);
  json.key("cut").text(nameOf(shard.cut));
  json.key("group").text(shard.group);
  json.endObject();
}

void writeChecked(JsonWriter& json, const Record& record) {
  json.key("batches").integer(record.batches);
  record.figures.writeJson(json);
  writeTraits(json, record.traits.value_or(Traits()));
  if (record.shard) {
    writeShard(json, *record.shard);
  }
  writeFindings(json, record.findings);
  std::set<std::string> unchecked;
  for (const Rule* rule : record.unchecked) {
    unchecked.emplace(rule->id);
  }
  json.key("unchecked_rules").texts(std::vector(unchecked.begin(), unchecked.end()));
  if (!record.missed.empty()) {
    json.key("not_judged").text(record.missed);
  }
  if (!record.notes.empty()) {
    json.key("notes").texts(record.notes);
  }
}

/// Returns the count under a key, or nothing. It takes whole floats too, since a report that has
/// been through pandas has 514.0 for 514.
std::optional<int64_t> countAt(const Value& object, std::string_view key) {
  const Value value = valueAt(object, key);
  int64_t count = -1;
  if (const auto* integer = std::get_if<int64_t>(&value)) {
    count = *integer;
  } else if (const auto* text = formats::as<std::string>(value)) {
    count = parseInteger(*text).value_or(-1);
  } else if (const auto* number = std::get_if<double>(&value);
             number != nullptr && *number == std::floor(*number) && std::abs(*number) < 0x1p63) {
    count = static_cast<int64_t>(*number);
  }
  return count >= 0 ? std::optional(count) : std::nullopt;
}

std::span<const Value> itemsOf(const Value& value) {
  const auto* list = formats::as<formats::List>(value);
  return list != nullptr ? std::span<const Value>(*list) : std::span<const Value>();
}

std::vector<std::string> textsOf(const Value& value) {
  std::vector<std::string> texts;
  for (const Value& item : itemsOf(value)) {
    if (const auto* text = formats::as<std::string>(item)) {
      texts.push_back(*text);
    }
  }
  return texts;
}

template <class Enum>
Enum choiceAt(const Value& object, std::string_view key, std::initializer_list<Enum> choices) {
  const std::string name = textAt(object, key);
  for (const Enum choice : choices) {
    if (nameOf(choice) == name) {
      return choice;
    }
  }
  fail("has no {} that an audit writes", key);
}

std::optional<Traits> traitsIn(const Value& object) {
  const std::string text = textAt(object, "digest");
  if (text.empty()) {
    return std::nullopt;
  }
  uint64_t digest = 0;
  const bool isNumber =
      std::from_chars(text.data() + 1, text.data() + text.size(), digest, 16).ec == std::errc();
  return Traits{isNumber ? std::optional(digest) : std::nullopt, countAt(object, "attention"),
                textAt(object, "task"), textAt(object, "trains")};
}

std::optional<ShardOfGroup> shardIn(const Value& object) {
  const int64_t index = countAt(object, "index").value_or(0);
  const int64_t count = countAt(object, "count").value_or(0);
  if (index >= count) {
    return std::nullopt;
  }
  return ShardOfGroup{index, count,
                      choiceAt(object, "cut", {Cut::Sequences, Cut::Row, Cut::Slices}),
                      textAt(object, "group")};
}

Record recordIn(const Value& object) {
  Record record{
      .file = textAt(object, "file"),
      .status = choiceAt(object, "status", {Status::Checked, Status::Unreadable, Status::Skipped}),
      .reason = textAt(object, "reason"),
      .figures = {countAt(object, "sequences"), countAt(object, "tokens"),
                  countAt(object, "trained"), countAt(object, "padding"),
                  countAt(object, "longest"), countAt(object, "trained_padding"),
                  countAt(object, "rows")},
      .missed = textAt(object, "not_judged"),
      .notes = textsOf(valueAt(object, "notes")),
      .stamp = textAt(object, "stamp"),
      .batches = countAt(object, "batches").value_or(0),
      .traits = traitsIn(object),
      .shard = shardIn(valueAt(object, "cp_shard"))};
  if (const std::optional<Shape> bytes = sizesIn(valueAt(object, "file_bytes"))) {
    record.file.assign(bytes->begin(), bytes->end());
  }
  for (const Value& finding : itemsOf(valueAt(object, "findings"))) {
    Finding& noted = record.findings.emplace_back(ruleInReport(textAt(finding, "rule")));
    noted.severity =
        choiceAt(finding, "severity", {Severity::Error, Severity::Warning, Severity::Info});
    noted.message = textAt(finding, "message");
    noted.batch = textAt(finding, "batch");
  }
  sortWorstFirst(record.findings);
  for (const std::string& id : textsOf(valueAt(object, "unchecked_rules"))) {
    record.unchecked.push_back(&ruleInReport(id));
  }
  return record;
}

ReportHeader headerIn(const Value& object) {
  if (const int64_t version = countAt(object, "schema").value_or(0); version > formatVersion) {
    failPastLimit("is a report of format {}, and this release reads format {}. Use a later one.",
                  version, formatVersion);
  }
  ReportHeader header{.directory = textAt(object, "directory"),
                      .paths = textsOf(valueAt(object, "paths")),
                      .filesFrom = textAt(object, "files_from"),
                      .shard = Shard::parse(textAt(object, "shard")),
                      .tokenizerChecksum = textAt(object, "tokenizer_checksum")};
  if (const auto* flags = formats::as<formats::Dict>(valueAt(object, "flags"))) {
    for (const auto& [name, values] : *flags) {
      header.flags[*formats::as<std::string>(name)] = textsOf(values);
    }
  }
  return header;
}

}  // namespace

Shard Shard::parse(std::string_view text) {
  constexpr int64_t mostShards = 1'000'000;
  const size_t slash = std::min(text.find('/'), text.size());
  const Shard shard{parseInteger(text.substr(0, slash)).value_or(-1),
                    parseInteger(text.substr(std::min(slash + 1, text.size()))).value_or(0)};
  if (shard.index < 0 || shard.index >= shard.count || shard.count > mostShards) {
    fail("--shard takes I/N, with I from 0 to N - 1 and N up to {}, not \"{}\".",
         grouped(mostShards), text);
  }
  return shard;
}

std::string Shard::text() const {
  return fmt::format("{}/{}", index, count);
}

OptionList dumpCheckOptions() {
  OptionList all{&options::ignore, &options::failOn,    &options::map,
                 &options::batch,  &options::tokenizer, &options::tokenDtype};
  for (const Area& area : allAreas()) {
    if (area.check != nullptr) {
      all = unionOf(all, area.checkOptions);
    }
  }
  return unionOf(all, options::reading());
}

ReportHeader::Flags ReportHeader::flagsOf(const Settings& settings) {
  Flags flags;
  for (const Option* option : dumpCheckOptions()) {
    if (const Setting* setting = settings.find(*option)) {
      flags.emplace(option->name, setting->values);
    }
  }
  return flags;
}

Settings ReportHeader::settings() const {
  Settings settings;
  for (const Option* option : dumpCheckOptions()) {
    if (const auto found = flags.find(std::string(option->name));
        found != flags.end() && !found->second.empty()) {
      settings.set(*option, found->second, Source::File);
    }
  }
  return settings;
}

std::string ReportHeader::flagsThatDiffer(const ReportHeader& other) const {
  Flags differing;
  std::ranges::set_symmetric_difference(flags, other.flags,
                                        std::inserter(differing, differing.end()));
  std::vector<std::string> names;
  for (const auto& [name, values] : differing) {
    names.push_back("--" + name);
  }
  return listed(names);
}

bool ReportHeader::hadOtherTokenizer(const ReportHeader& other) const {
  return !tokenizerChecksum.empty() && !other.tokenizerChecksum.empty() &&
         tokenizerChecksum != other.tokenizerChecksum;
}

bool ReportHeader::meansOtherFile(const std::string& file, const ReportHeader& other) const {
  namespace fs = std::filesystem;
  const fs::path here = fs::path(directory) / file;
  std::error_code ignored;
  return directory != other.directory && fs::exists(here, ignored) &&
         !fs::equivalent(here, fs::path(other.directory) / file, ignored);
}

std::string lineOf(const ReportHeader& header) {
  JsonWriter json;
  json.key("report").text(session::reportKind);
  json.key("schema").integer(formatVersion);
  json.key("shard").text(header.shard.text());
  json.key("directory").text(header.directory);
  json.key("paths").texts(header.paths);
  json.key("files_from").text(header.filesFrom);
  json.key("flags").beginObject();
  for (const auto& [name, values] : header.flags) {
    json.key(name).texts(values);
  }
  json.endObject();
  if (!header.tokenizerChecksum.empty()) {
    json.key("tokenizer_checksum").text(header.tokenizerChecksum);
  }
  return json.finish();
}

std::string lineOf(const ReportEnding& ending) {
  JsonWriter json;
  json.key("report").text(endingKind);
  json.key("files").integer(ending.files);
  json.key("listed").integer(ending.listed);
  json.key("list_digest").text(ending.listDigest);
  writeFindings(json, ending.findings);
  return json.finish();
}

std::string lineOf(const Record& record) {
  JsonWriter json;
  json.key("file").text(record.file);
  // JSON cannot hold a name that is not UTF-8, and without its bytes the file could not be found
  // again.
  if (!isValidUtf8(record.file)) {
    const std::basic_string<unsigned char> bytes(record.file.begin(), record.file.end());
    json.key("file_bytes").integers(std::vector<int64_t>(bytes.begin(), bytes.end()));
  }
  json.key("status").text(nameOf(record.status));
  json.key("stamp").text(record.stamp);
  if (record.status == Status::Checked) {
    writeChecked(json, record);
  } else {
    json.key("reason").text(record.reason);
    writeFindings(json, {});
  }
  return json.finish();
}

ReportLine parseReportLine(std::string_view line) {
  Progress unwatched;
  formats::Reading reading = formats::readingWith({}, unwatched);
  const formats::JsonResult json = parseJson(line, reading);
  if (!json.root || formats::as<formats::Dict>(*json.root) == nullptr) {
    fail("is no JSON object");
  }
  const Value& object = *json.root;
  if (valueIfAny(object, "file")) {
    return recordIn(object);
  }
  const std::string kind = textAt(object, "report");
  if (kind == session::reportKind) {
    return headerIn(object);
  }
  if (kind == endingKind) {
    return ReportEnding{countAt(object, "files").value_or(0), countAt(object, "listed").value_or(0),
                        textAt(object, "list_digest")};
  }
  return {};
}

}  // namespace batchscope::audit
