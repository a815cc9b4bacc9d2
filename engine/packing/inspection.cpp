#include "engine/packing/inspection.h"

#include <algorithm>

#include <fmt/core.h>

namespace batchscope::packing {

bool Inspection::canRun(const Rule& rule, std::initializer_list<Need> needs) {
  const Need* unmet = std::ranges::find(needs, false, &Need::isMet);
  if (unmet != needs.end()) {
    summary_.unchecked.push_back({&rule, std::string(unmet->what)});
  }
  return unmet == needs.end();
}

Need Inspection::labels() const {
  const bool setAside = collated_.labels.kind == intake::LabelReading::Kind::NotAligned;
  return {collated_.labels.exist(),
          setAside ? "labels that are aligned with the ids" : "labels, or a loss mask"};
}

Finding& Inspection::add(const Rule& rule, std::string tensor, std::string message) {
  Finding& finding = summary_.findings.emplace_back(rule);
  finding.tensor = std::move(tensor);
  finding.message = std::move(message);
  return finding;
}

Finding& Inspection::addAtSlots(const Rule& rule, std::string tensor, HostArray<int64_t> slots,
                                std::string_view seen) {
  const int64_t first = slots[0];
  const int64_t row = first / collated_.width;
  const int64_t index = first % collated_.width;
  std::string message =
      fmt::format("{}; {}at row {}, index {}", seen, slots.size() > 1 ? "first " : "", row, index);
  if (const int64_t stored = collated_.fields.width; collated_.isJoined()) {
    message += fmt::format(" (stored at [{}, {}])", first / stored, first % stored);
  }
  if (const std::optional<Expectation> expectation = values().expectationAt(rule, first);
      expectation && expectation->actual.number && expectation->expected.number) {
    message += fmt::format(": found {}, expected {}", expectation->actual.text(),
                           expectation->expected.text());
  }

  Finding& finding = add(rule, std::move(tensor), std::move(message));
  finding.count = slots.size();
  finding.row = row;
  finding.index = index;
  finding.offenders = std::move(slots);
  finding.excerpt = values().excerptAround(rule, first);
  return finding;
}

void Inspection::illustrate(Finding& finding, int64_t slot, std::string remark) {
  Excerpt excerpt = values().excerptAround(*finding.rule, slot);
  excerpt.remark = std::move(remark);
  finding.excerpt = std::move(excerpt);
  finding.example = slot;
}

bool Inspection::hasError(const Rule& rule) const {
  return std::ranges::any_of(summary_.findings, [&rule](const Finding& finding) {
    return finding.rule == &rule && finding.severity == Severity::Error;
  });
}

const SlotValues& Inspection::values() {
  return values_ ? *values_ : values_.emplace(device(), collated_, settings());
}

}  // namespace batchscope::packing
