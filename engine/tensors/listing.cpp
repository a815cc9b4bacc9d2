#include "engine/tensors/listing.h"

#include "engine/core/element.h"
#include "engine/core/json_writer.h"

namespace batchscope::tensors {
namespace {

void writeAttribute(JsonWriter& json, const Attribute& attribute) {
  std::visit(
      [&json]<class T>(const T& value) {
        if constexpr (std::is_same_v<T, std::monostate>) {
          json.null();
        } else if constexpr (std::is_same_v<T, std::string>) {
          json.text(value);
        } else {
          writeElement(json, value);
        }
      },
      attribute);
}

void writeTensorList(JsonWriter& json, const Dump& dump,
                     const std::vector<Statistics>& statistics) {
  auto nextStatistics = statistics.begin();
  json.beginArray();
  for (const auto& [name, tensor] : dump.tensors()) {
    json.beginObject();
    json.key("name").text(name);
    json.key("dtype").text(nameOf(tensor.dtype()));
    json.key("shape").integers(tensor.shape());
    if (!tensor.device().empty()) {
      json.key("device").text(tensor.device());
    }
    if (nextStatistics != statistics.end()) {
      (nextStatistics++)->write(json.key("stats"));
    }
    json.endObject();
  }
  json.endArray();
}

void writeNamed(JsonWriter& json, std::string_view name, std::string_view key,
                std::string_view text) {
  json.beginObject();
  json.key("name").text(name);
  json.key(key).text(text);
  json.endObject();
}

}  // namespace

std::string listingJson(const Dump& dump, const std::vector<Statistics>& statistics) {
  JsonWriter json = JsonWriter::report();
  json.key("format").text(dump.format);
  writeTensorList(json.key("tensors"), dump, statistics);

  json.key("attributes").beginObject();
  for (const Entry& entry : dump.entries) {
    if (const Attribute* attribute = entry.attribute()) {
      writeAttribute(json.key(entry.name), *attribute);
    }
  }
  json.endObject();

  json.key("records").beginArray();
  for (const RecordEntry& record : dump.records) {
    writeNamed(json, record.name, "class", record.className);
  }
  json.endArray();

  json.key("skipped").beginArray();
  for (const Entry& entry : dump.entries) {
    if (const Skipped* skipped = entry.skipped()) {
      writeNamed(json, entry.name, "reason", skipped->reason);
    }
  }
  json.endArray();
  return json.finish();
}

}  // namespace batchscope::tensors
