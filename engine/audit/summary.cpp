#include "engine/audit/summary.h"

#include <algorithm>

#include "engine/check/check.h"
#include "engine/core/natural_order.h"
#include "engine/core/text.h"

namespace batchscope::audit {

void Tally::add(const std::string& file, const std::string& message) {
  if (files++ == 0 || NaturalOrder()(file, firstFile)) {
    firstFile = file;
    firstMessage = message;
  }
}

void AuditSummary::add(const Record& record) {
  if (record.status != Status::Checked) {
    (record.status == Status::Skipped ? skipped_ : unreadable_).add(record.file, record.reason);
    return;
  }
  ++checked_;
  totals_.add(record.figures);
  if (const std::optional<Severity> worst = record.worst()) {
    ++byWorst_.at(static_cast<size_t>(*worst));
  }
  for (const NotedFinding* finding : record.firstOfEachRule()) {
    RuleTally& tally = rules_[finding->rule->id];
    tally.rule = finding->rule;
    tally.worst = std::max(tally.worst, finding->severity);
    tally.add(record.file, finding->message);
  }
  for (const Rule* rule : record.unchecked) {
    ++unchecked_[rule->id];
  }
}

std::vector<RuleTally> AuditSummary::rules() const {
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

bool AuditSummary::fails(const Settings& settings) const {
  return unreadable_.files > 0 || std::ranges::any_of(rules_, [&settings](const auto& entry) {
           return entry.second.worst >= leastFailingSeverity(settings);
         });
}

std::string AuditSummary::headline() const {
  std::string text = counted(files(), "file");
  for (const auto& [count, words] : {std::pair{filesWith(Severity::Error), "with errors"},
                                     {filesWith(Severity::Warning), "with warnings"},
                                     {unreadable_.files, "unreadable"},
                                     {skipped_.files, "skipped"}}) {
    text += count > 0 ? fmt::format(" · {} {}", grouped(count), words) : "";
  }
  return text;
}

std::string AuditSummary::toJson() const {
  JsonWriter json = JsonWriter::report();
  json.key("files").integer(files());
  json.key("checked").integer(checked_);
  json.key("unreadable").integer(unreadable_.files);
  json.key("skipped").integer(skipped_.files);
  json.key("with_errors").integer(filesWith(Severity::Error));
  json.key("with_warnings").integer(filesWith(Severity::Warning));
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
  return json.finish();
}

}  // namespace batchscope::audit
