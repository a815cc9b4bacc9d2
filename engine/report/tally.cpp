#include "engine/report/tally.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/core/json_writer.h"
#include "engine/core/natural_order.h"
#include "engine/core/text.h"
#include "engine/report/json.h"

namespace batchscope {

void FileCount::merge(const FileCount& other) {
  if (other.files > 0 && (files == 0 || NaturalOrder()(other.firstFile, firstFile))) {
    firstFile = other.firstFile;
    firstMessage = other.firstMessage;
  }
  files += other.files;
}

void Tally::addChecked(const std::string& file, const std::vector<Finding>& findings,
                       const RuleList& unchecked, const Figures& figures) {
  ++checked_;
  totals_.add(figures);
  if (const std::optional<Severity> worst = worstOf(findings)) {
    ++byWorst_.at(static_cast<size_t>(*worst));
  }
  std::set<const Rule*> seen;
  for (const Finding& finding : findings) {
    if (seen.insert(finding.rule).second) {
      mergeRule({{1, file, finding.message}, finding.rule, finding.severity});
    }
  }
  for (const Rule* rule : unchecked) {
    ++unchecked_[rule->id];
  }
}

void Tally::addRemarks(const std::string& file, const std::string& missed,
                       const std::vector<std::string>& notes) {
  if (!missed.empty()) {
    unjudged_.merge({1, file, missed});
  }
  if (!notes.empty()) {
    withNotes_.merge({1, file, notes.front()});
  }
}

void Tally::addUnreadable(const std::string& file, const std::string& reason) {
  unreadable_.merge({1, file, reason});
}

void Tally::addSkipped(const std::string& file, const std::string& reason) {
  skipped_.merge({1, file, reason});
}

void Tally::addUncompared(const std::string& file, const std::string& reason) {
  uncompared_.merge({1, file, reason});
}

void Tally::mergeRule(const RuleTally& other) {
  RuleTally& tally = rules_[other.rule->id];
  tally.rule = other.rule;
  tally.worst = std::max(tally.worst, other.worst);
  tally.merge(other);
}

std::vector<RuleTally> Tally::rules() const {
  std::vector<RuleTally> sorted;
  sorted.reserve(rules_.size());
  for (const auto& [id, tally] : rules_) {
    sorted.push_back(tally);
  }
  std::ranges::stable_sort(sorted, std::greater(), [](const RuleTally& tally) {
    return std::pair(tally.worst, tally.files);
  });
  return sorted;
}

bool Tally::fails(Severity least) const {
  return unreadable_.files > 0 || worstOf(acrossFiles_) >= least ||
         std::ranges::any_of(rules_,
                             [least](const auto& entry) { return entry.second.worst >= least; });
}

std::string Tally::headline() const {
  std::string text = counted(files(), "file");
  for (const auto& [count, words] : {std::pair{filesWith(Severity::Error), "with errors"},
                                     {filesWith(Severity::Warning), "with warnings"},
                                     {unreadable_.files, "unreadable"},
                                     {unjudged_.files, "with no labels judged"},
                                     {skipped_.files, "skipped"}}) {
    text += count > 0 ? fmt::format(" · {} {}", grouped(count), words) : "";
  }
  const auto isAlarm = [](const Finding& finding) { return finding.severity != Severity::Info; };
  if (const int64_t alarms = std::ranges::count_if(acrossFiles_, isAlarm); alarms > 0) {
    text += fmt::format(" · {} across files", counted(alarms, "finding"));
  }
  return text;
}

std::string Tally::toJson() const {
  JsonWriter json = JsonWriter::report();
  json.key("files").integer(files());
  json.key("checked").integer(checked_);
  json.key("unreadable").integer(unreadable_.files);
  json.key("skipped").integer(skipped_.files);
  json.key("with_errors").integer(filesWith(Severity::Error));
  json.key("with_warnings").integer(filesWith(Severity::Warning));
  json.key("not_judged").integer(unjudged_.files);
  json.key("with_notes").integer(withNotes_.files);
  json.key("not_compared").integer(uncompared_.files);
  totals_.writeJson(json);
  json.key("rules").beginObject();
  for (const auto& [id, tally] : rules_) {
    json.key(id).integer(tally.files);
  }
  json.endObject();
  json.key("unchecked_rules").beginObject();
  for (const auto& [id, count] : unchecked_) {
    json.key(id).integer(count);
  }
  json.endObject();
  writeFindings(json, acrossFiles_);
  return json.finish();
}

}  // namespace batchscope
