#include "engine/audit/record.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <mutex>
#include <set>

#include <fmt/format.h>

#include "engine/check/areas.h"
#include "engine/core/text.h"

namespace batchscope::audit {
namespace {

double shareOf(std::optional<int64_t> part, double whole) {
  return part && whole > 0 ? static_cast<double>(*part) / whole : std::nan("");
}

void addTo(std::optional<int64_t>& sum, std::optional<int64_t> more) {
  if (more) {
    sum = std::min(sum.value_or(0), INT64_MAX - *more) + *more;
  }
}

}  // namespace

std::string_view nameOf(Status status) {
  static constexpr std::array<std::string_view, 3> names{"checked", "unreadable", "skipped"};
  return names.at(static_cast<size_t>(status));
}

void Figures::add(const Figures& other) {
  addTo(sequences, other.sequences);
  addTo(tokens, other.tokens);
  addTo(trained, other.trained);
  addTo(padding, other.padding);
  longest = std::max(longest, other.longest);
}

void Figures::writeJson(JsonWriter& json) const {
  json.key("sequences").integerOrNull(sequences);
  json.key("tokens").integerOrNull(tokens);
  json.key("trained").integerOrNull(trained);
  json.key("padding").integerOrNull(padding);
  json.key("longest").integerOrNull(longest);
}

double Figures::trainedShare() const {
  return shareOf(trained, static_cast<double>(tokens.value_or(0)));
}

double Figures::paddingShare() const {
  return shareOf(
      padding, static_cast<double>(tokens.value_or(0)) + static_cast<double>(padding.value_or(0)));
}

std::string Figures::headline() const {
  if (!sequences || !tokens) {
    return {};
  }
  std::string text =
      fmt::format("{} · {}", counted(*sequences, "sequence"), counted(*tokens, "token"));
  if (trained) {
    text += fmt::format(" · {} trained", percentage(*trained, *tokens));
  }
  if (std::optional<int64_t> slots = tokens; padding) {
    addTo(slots, padding);
    text += fmt::format(" · {} padding", percentage(*padding, slots.value_or(0)));
  }
  return text;
}

std::optional<Severity> Record::worst() const {
  if (status == Status::Unreadable) {
    return Severity::Error;
  }
  return findings.empty() ? std::nullopt : std::optional(findings.front().severity);
}

const NotedFinding* Record::findingOf(const Rule& rule) const {
  const auto found = std::ranges::find(findings, &rule, &NotedFinding::rule);
  return found != findings.end() ? &*found : nullptr;
}

std::vector<const NotedFinding*> Record::firstOfEachRule() const {
  std::set<const Rule*> seen;
  std::vector<const NotedFinding*> firsts;
  for (const NotedFinding& finding : findings) {
    if (seen.insert(finding.rule).second) {
      firsts.push_back(&finding);
    }
  }
  return firsts;
}

const Rule& ruleInReport(std::string_view id) {
  static const std::map<std::string_view, const Rule*> known = [] {
    std::map<std::string_view, const Rule*> byId;
    for (const Rule* rule : allRules()) {
      byId.emplace(rule->id, rule);
    }
    return byId;
  }();
  if (const auto found = known.find(id); found != known.end()) {
    return *found->second;
  }

  static std::mutex mutex;
  static std::map<std::string, Rule> standIns;
  const std::scoped_lock lock(mutex);
  auto& [name, rule] = *standIns.try_emplace(std::string(id)).first;
  if (rule.id.empty()) {
    rule = {.id = name,
            .why = "This release does not know the rule.",
            .advice = "Open the report with the release that wrote it."};
  }
  return rule;
}

}  // namespace batchscope::audit
