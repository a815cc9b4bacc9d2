#include "engine/packing/slot_values.h"

#include <fmt/core.h>

#include "engine/core/options.h"
#include "engine/packing/check_rules.h"

namespace batchscope::packing {
namespace {

using intake::SlotFact;

IndexRange excerptRange(int64_t focus, IndexRange whole) {
  constexpr int64_t reach = 4;
  return IndexRange{focus - reach, focus + reach + 1}.clippedTo(whole);
}

std::optional<Expectation> expectationOfLabel(const SlotValues& values, const Rule& rule,
                                              int64_t slot) {
  const Expectation::Side label{"label", values.labels[slot], true};
  const Expectation::Side ignored{"label", values.ignoreIndex};
  if (&rule == &rules::labelLeak || &rule == &rules::paddingSupervised ||
      &rule == &rules::placeholderSupervised) {
    return {{ignored, label}};
  }
  if (&rule == &rules::labelMismatch) {
    return {{{"label", values.ids[slot + values.shift], true}, label}};
  }
  if (&rule == &rules::labelRange) {
    return {{values.vocabSize ? Expectation::Side{"a label from 0 to", *values.vocabSize - 1}
                              : Expectation::Side{"a label of 0 or more"},
             label}};
  }
  if (&rule == &rules::eosMasked) {
    const int64_t stored = values.labels[slot - values.shift];
    const std::string_view words = values.shift == 0 ? "label" : "the label before to be";
    return {{{words, values.ids[slot], true},
             stored == values.ignoreIndex ? ignored : Expectation::Side{"a loss mask of 0"}}};
  }
  if (&rule == &rules::unsupervised) {
    return {{{"a trained token in this sequence"}, {"none"}}};
  }
  return std::nullopt;
}

}  // namespace

std::string Expectation::Side::text() const {
  return number ? fmt::format("{} {}", words, *number) : std::string(words);
}

SlotValues::SlotValues(Device& device, const intake::Collated& batch, const Settings& settings)
    : width(batch.width),
      shift(batch.labels.shift()),
      base(batch.base),
      ignoreIndex(batch.tensors.ignoreIndex),
      vocabSize(settings.integerIfAny(options::vocabSize)),
      ids(batch.tensors.ids.download(device)),
      labels(batch.tensors.labels.download(device)),
      positions(batch.tensors.positions.download(device)),
      facts(batch.sequences.facts.download(device)) {}

std::optional<Expectation> SlotValues::expectationAt(const Rule& rule, int64_t slot) const {
  if (&rule == &rules::positionNotReset) {
    return {{{"position", base}, {"position", positions[slot]}}};
  }
  if (&rule == &rules::positionBreak) {
    const int64_t previous = positions[slot - 1];
    return {{{"position", previous == INT64_MAX ? previous : previous + 1},
             {"position", positions[slot]}}};
  }
  if (&rule == &rules::doubleBos) {
    return {{{"the first token of the text"}, {"a second BOS,", ids[slot], true}}};
  }
  if (&rule == &rules::maskCrossesBoundary) {
    return {{{"to see its own sequence alone"}, {"that it sees another"}}};
  }
  return labels.empty() ? std::nullopt : expectationOfLabel(*this, rule, slot);
}

Excerpt SlotValues::excerptAround(const Rule& rule, int64_t slot) const {
  const IndexRange row = rowAround(slot);
  const IndexRange shown = excerptRange(slot, row);
  Excerpt excerpt{.focus = slot - row.begin};
  for (int64_t each = shown.begin; each < shown.end; ++each) {
    const bool real = has(each, SlotFact::Real);
    excerpt.columns.push_back({each - row.begin, real && has(each, SlotFact::StartsSpan), !real});
  }

  const auto addLine = [&](std::string name, const HostArray<int64_t>& values, bool holdsTokens) {
    if (!values.empty()) {
      excerpt.lines.push_back({std::move(name),
                               {values.begin() + shown.begin, values.begin() + shown.end},
                               holdsTokens});
    }
  };
  addLine("token", ids, true);
  addLine("label", labels, true);
  if (!labels.empty()) {
    // What a loss mask turns off is as good as ignored.
    for (int64_t each = shown.begin; each < shown.end; ++each) {
      if (!has(each, SlotFact::Marked)) {
        excerpt.lines.back().values[each - shown.begin] = ignoreIndex;
      }
    }
  }
  addLine("position", positions, false);

  if (const std::optional<Expectation> expectation = expectationAt(rule, slot)) {
    excerpt.remark = "expected " + expectation->expected.text();
  }
  return excerpt;
}

Excerpt excerptOfOffsets(std::string name, intake::OffsetRow entries, int64_t entry,
                         std::string remark) {
  const IndexRange shown = excerptRange(entry, {0, std::ssize(entries)});
  Excerpt excerpt{.lines = {{std::move(name)}}, .focus = entry, .remark = std::move(remark)};
  for (int64_t each = shown.begin; each < shown.end; ++each) {
    excerpt.columns.push_back({each});
    excerpt.lines.front().values.push_back(entries[each]);
  }
  return excerpt;
}

}  // namespace batchscope::packing
