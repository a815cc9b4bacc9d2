#include "widgets/packing/detail_rows.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/packing/rules/families.h"
#include "widgets/common/axis_layout.h"
#include "widgets/common/token_text.h"
#include "widgets/packing/value_styles.h"

namespace batchscope::widgets {
namespace {

std::string sideText(const packing::Expectation::Side& side,
                     const tokenizer::Tokenizer* tokenizer) {
  return side.isToken && side.number
             ? fmt::format("{} {}", side.words, tokenWithText(*side.number, tokenizer))
             : side.text();
}

/// Says where a slot's finite value stands among the others, if there is anything to say.
std::string standingOfValue(const packing::ValueSeries& series, int64_t slot) {
  if (series.placement.isOfRows) {
    return " (of its row)";
  }
  if (series.marks[slot] == 0) {
    return " (on padding, not drawn)";
  }
  const auto peak = std::ranges::find(series.peaks, slot);
  if (peak == series.peaks.end()) {
    return {};
  }
  const int64_t larger = std::count_if(series.peaks.begin(), peak, [&series](int64_t other) {
    return std::isfinite(series.finite[other]);
  });
  return larger == 0 ? " (largest)" : fmt::format(" (peak {})", larger + 1);
}

void addValueRanges(Details& details, const packing::BatchView& view, IndexRange slots) {
  for (const packing::ValueSeries& series : view.series) {
    const FloatExtent extent = series.finite.over(slots.begin, slots.end);
    const int64_t broken = series.nonFiniteIn(slots);
    std::string text =
        extent.empty() ? "" : valueRangeText(extent.least, extent.most, 4).toStdString();
    if (broken > 0) {
      text += fmt::format("{}NaN or Inf in {}", text.empty() ? "" : "; ", counted(broken, "slot"));
    }
    if (!text.empty()) {
      details.add(series.name, text, broken > 0);
    }
  }
}

}  // namespace

std::string rangeText(IndexRange range) {
  return range.size() == 1 ? grouped(range.begin)
                           : fmt::format("{} to {}", grouped(range.begin), grouped(range.end - 1));
}

void addFindings(Details& details, const packing::BatchView& view,
                 const tokenizer::Tokenizer* tokenizer, int64_t token) {
  for (const Finding& finding : view.findings) {
    if (!anyWithin(finding.offenders, IndexRange::one(token))) {
      continue;
    }
    details.addAlarm("Finding", std::string(finding.rule->id), finding.severity);
    const std::optional<packing::Expectation> expectation =
        view.dumped ? expectationAt(view.dumped->values, *finding.rule, token) : std::nullopt;
    if (expectation) {
      details.add("Expected", sideText(expectation->expected, tokenizer));
      details.addAlarm("Actual", sideText(expectation->actual, tokenizer), finding.severity);
    } else if (view.dumped) {
      details.add(token == finding.offenders[0] ? "Seen" : "Like this", finding.message);
    }
  }
}

void addRank(Details& details, const packing::BatchView& view, int64_t slot) {
  if (view.split.cp > 1) {
    const CpChunk chunk = chunkAt(view.split, slot);
    const int64_t rowStart = view.rowAround(slot).begin / view.split.cp;
    details.add("CP rank", fmt::format("{}, as its slot {}", chunk.rank,
                                       grouped(chunk.localSlotOf(slot) - rowStart)));
  }
}

void addValues(Details& details, const packing::BatchView& view, int64_t slot) {
  for (const packing::ValueSeries& series : view.series) {
    if (const std::optional<float> value = series.storedAt(slot)) {
      const bool isSound = std::isfinite(*value);
      details.add(
          series.name,
          valueText(*value, 6).toStdString() + (isSound ? standingOfValue(series, slot) : ""),
          !isSound);
    }
  }
}

void addTotals(Details& details, const packing::BatchView& view, IndexRange slots) {
  using packing::SlotMark;
  const MarkCounts counts = view.marks.over(slots.begin, slots.end);
  const auto shareOf = [&](uint8_t mark) {
    return fmt::format("{} ({})", grouped(counts.of(mark)),
                       percentage(counts.of(mark), slots.size()));
  };
  for (const auto& [label, mark] : {std::pair{"Text", SlotMark::Text},
                                    {view.packed ? "Spliced" : "Placeholders", SlotMark::Spliced},
                                    {"Kept pads", SlotMark::KeptPad},
                                    {"Padding", SlotMark::Padding}}) {
    if (counts.of(mark) > 0) {
      details.add(label, shareOf(mark));
    }
  }
  if (!view.labels.empty()) {
    details.add("Trained", shareOf(SlotMark::Trained));
  }
  for (const auto& [label, mark] : {std::pair{"In errors", SlotMark::Faulty},
                                    {"In warnings", SlotMark::Warned},
                                    {"NaN or Inf", SlotMark::NonFinite}}) {
    if (counts.of(mark) > 0) {
      details.addAlarm(label, shareOf(mark),
                       mark == SlotMark::Faulty ? Severity::Error : Severity::Warning);
    }
  }
  if (const FloatExtent norms = view.norms.over(slots.begin, slots.end); !norms.empty()) {
    details.add("Norms", fmt::format("{:.4g} to {:.4g}", norms.least, norms.most));
  }
  addValueRanges(details, view, slots);
}

}  // namespace batchscope::widgets
