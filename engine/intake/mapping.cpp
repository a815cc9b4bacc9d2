#include "engine/intake/mapping.h"

#include <algorithm>
#include <unordered_set>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/options.h"
#include "engine/core/text.h"

namespace batchscope::intake {
namespace {

/// Returns the name of the list that a name is an item of, or an empty text if it is no item.
std::string_view listNameOf(std::string_view name) {
  return names::isIndex(names::lastPart(name)) ? names::parentOf(name) : std::string_view();
}

/// Returns a source without the list index that leads to its batch, so `tgt` for `0.tgt`. A tensor
/// stays in its batch when it is renamed.
std::string_view withinBatch(std::string_view source) {
  for (std::string_view holder = names::parentOf(source); !holder.empty();
       holder = names::parentOf(holder)) {
    if (names::isIndex(names::lastPart(holder))) {
      return source.substr(holder.size() + 1);
    }
  }
  return source;
}

/// Returns the entries and lists that a mapping's source names, of which there is one in each
/// batch.
std::unordered_set<std::string_view> sourcesOf(const Mapping& mapping, const Dump& dump) {
  std::vector<std::string_view> candidates;
  for (const Entry& entry : dump.entries) {
    candidates.emplace_back(entry.name);
    candidates.push_back(listNameOf(entry.name));
  }
  const std::vector<std::string_view> matches = bestMatches(candidates, mapping.source);
  if (matches.empty()) {
    fail("--map {}={}: nothing is named {}. The tensors are: {}.", mapping.role, mapping.source,
         mapping.source, dump.tensorList());
  }
  return {matches.begin(), matches.end()};
}

/// Returns the names of the records that a transformers tokenizer or processor made.
std::unordered_set<std::string_view> encodingsIn(const Dump& dump) {
  const auto isEncoding = [](std::string_view className) {
    return names::endsIn(className, "BatchEncoding") || names::endsIn(className, "BatchFeature");
  };
  std::unordered_set<std::string_view> found;
  if (isEncoding(dump.selectedClass)) {
    found.emplace();
  }
  for (const RecordEntry& record : dump.records) {
    if (isEncoding(record.className)) {
      found.emplace(record.name);
    }
  }
  return found;
}

}  // namespace

std::vector<Mapping> mappingsOf(const Settings& settings) {
  std::vector<Mapping> mappings;
  for (const std::string_view text : settings.texts(options::map)) {
    const size_t equals = std::min(text.find('='), text.size());
    Mapping mapping{std::string(trimmed(text.substr(0, equals))),
                    std::string(trimmed(text.substr(std::min(equals + 1, text.size()))))};
    if (mapping.role.empty() || mapping.source.empty()) {
      fail("--map takes ROLE=NAME, as in labels=my_targets, not \"{}\".", text);
    }
    const auto earlier = std::ranges::find(mappings, mapping.role, &Mapping::role);
    if (earlier == mappings.end()) {
      mappings.push_back(std::move(mapping));
    } else if (earlier->source != mapping.source) {
      fail("--map gives the role {} to both {} and {}. Leave one out.", mapping.role,
           earlier->source, mapping.source);
    }
  }
  return mappings;
}

std::vector<Field> mappedFields(const Dump& dump, const Settings& settings) {
  const std::vector<Mapping> mappings = mappingsOf(settings);
  std::vector<std::unordered_set<std::string_view>> sources;
  sources.reserve(mappings.size());
  for (const Mapping& mapping : mappings) {
    sources.push_back(sourcesOf(mapping, dump));
  }

  const std::unordered_set<std::string_view> encodings = encodingsIn(dump);
  std::vector<Field> fields;
  for (const Entry& entry : dump.entries) {
    const std::string_view list = listNameOf(entry.name);
    const bool inEncoding = encodings.contains(names::parentOf(list.empty() ? entry.name : list));
    bool keepsItsName = true;
    for (size_t which = 0; which < mappings.size(); ++which) {
      const auto& [role, source] = mappings[which];
      const std::string_view named = sources[which].contains(entry.name) ? entry.name : list;
      if (sources[which].contains(named)) {
        std::string name = entry.name;
        const size_t replaced = withinBatch(source).size();
        name.replace(named.size() - replaced, replaced, role);
        fields.push_back({{std::move(name), entry.content}, entry.name, true, inEncoding});
        keepsItsName = false;
      } else if (names::endsIn(entry.name, role) || names::endsIn(list, role)) {
        keepsItsName = false;
      }
    }
    if (keepsItsName) {
      fields.push_back({entry, entry.name, false, inEncoding});
    }
  }
  return fields;
}

}  // namespace batchscope::intake
