#include "engine/plan/plan.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/json_writer.h"
#include "engine/core/memory.h"
#include "engine/core/text.h"
#include "engine/packing/packing.h"
#include "engine/plan/declarations.h"
#include "kernels/common/rows.h"

namespace batchscope::plan {
namespace {

[[noreturn]] void failOverflow() {
  fail("The lengths or --capacity are so large that their sums overflow 64 bits. Check them.");
}

int64_t checkedSum(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) {
    failOverflow();
  }
  return sum;
}

int64_t checkedProduct(int64_t a, int64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) {
    failOverflow();
  }
  return product;
}

HostArray<int64_t> arrayOf(int64_t size, int64_t value) {
  HostArray<int64_t> array(size);
  std::ranges::fill(array.writable(), value);
  return array;
}

}  // namespace

PlanRules PlanRules::of(const Settings& settings) {
  if (!settings.has(capacityOption)) {
    fail("plan needs --capacity, the slots of one packed row, as in --capacity 4096.");
  }
  const int64_t cp = settings.integer(options::cp);
  const PlanRules rules{settings.integer(capacityOption), packing::unitFor(cp),
                        settings.text(overflowOption) == "drop"};
  if (rules.longest() < 1) {
    fail("--capacity {} holds no sequence, since --cp {} pads each to a multiple of {}.",
         rules.capacity, cp, rules.unit);
  }
  return rules;
}

std::string PlanSummary::headline() const {
  std::string text =
      fmt::format("{} · {}", counted(sequences, "sequence"), counted(tokens, "token"));
  if (overlong > 0) {
    text += fmt::format(" · {} {}, losing {} ({})", grouped(overlong),
                        rules.dropsOverlong ? "dropped" : "truncated", counted(tokensLost, "token"),
                        percentage(tokensLost, tokens + tokensLost));
  }
  return text;
}

std::string PlanSummary::toJson() const {
  JsonWriter json = JsonWriter::report();
  json.key("sequences").integer(sequences);
  json.key("tokens").integer(tokens);
  json.key("slots").integer(slots);
  json.key("overlong").integer(overlong);
  json.key("tokens_lost").integer(tokensLost);
  json.key("lower_bound").integer(lowerBound);
  json.key("attention_cost").integer(attentionCost);
  json.key("strategies").beginObject();
  for (const Strategy strategy : allStrategies) {
    const StrategyFigures& figures = of(strategy);
    json.key(nameOf(strategy)).beginObject();
    json.key("bins").integer(figures.bins);
    json.key("efficiency").number(figures.efficiency);
    json.key("dense_cost").integer(figures.denseCost);
    json.key("max_bin_cost").integer(figures.maxBinCost);
    json.key("imbalance").number(figures.imbalance);
    json.endObject();
  }
  json.endObject();
  return json.finish();
}

std::vector<NamedTensor> Bins::tensors() const {
  const auto named = [](std::string name, const HostArray<int64_t>& values) {
    return NamedTensor{std::move(name), Tensor(DType::Int64, {values.size()}, values)};
  };
  return {named("bin_index", binOfSequence), named("bin_offset", offsetOfSequence),
          named("bin_fill", fills), named("bin_cost", costs)};
}

Planner::Planner(const Context& context, HostArray<int64_t> lengths, PlanRules rules)
    : progress_(context.progress),
      lengths_(std::move(lengths)),
      summary_{rules},
      longest_(rules.longest()) {
  constexpr int64_t bytesPerLength = 96;
  requireMemory(lengths_.size(), bytesPerLength, "the plan");
  sizes_ = HostArray<int64_t>(lengths_.size());
  sequences_ = HostArray<int64_t>(lengths_.size());

  int64_t total = 0;
  for (int64_t index = 0; index < lengths_.size(); ++index) {
    const int64_t length = lengths_[index];
    if (length < 0) {
      fail("length {} is {}, and no length can be negative.", index, length);
    }
    total = checkedSum(total, length);
    summary_.overlong += length > longest_ ? 1 : 0;
    if (const int64_t size = sizeOf(length); size > 0) {
      sizes_[summary_.sequences] = size;
      sequences_[summary_.sequences++] = index;
      summary_.attentionCost = checkedSum(summary_.attentionCost, checkedProduct(size, size));
      summary_.tokens += std::min(length, size);
      summary_.slots += size;
    }
  }
  summary_.tokensLost = total - summary_.tokens;
  summary_.lowerBound =
      summary_.slots / rules.capacity + (summary_.slots % rules.capacity > 0 ? 1 : 0);
  sizes_ = sizes_.slice(0, summary_.sequences);
  sequences_ = sequences_.slice(0, summary_.sequences);
  if (!isEmpty()) {
    sort(context.device);
  }
}

int64_t Planner::sizeOf(int64_t length) const {
  const PlanRules& rules = summary_.rules;
  if (length > longest_) {
    return rules.dropsOverlong ? 0 : longest_;
  }
  return rules.unit == 1 ? length : length + (rules.unit - length % rules.unit) % rules.unit;
}

void Planner::sort(Device& device) {
  progress_.report("Sorting", 0);
  HostArray<int64_t> negatedSizes(lengths_.size());
  std::ranges::transform(lengths_, negatedSizes.data(),
                         [this](int64_t length) { return -sizeOf(length); });
  const Sorted sorted = sortedBy(device, upload(device, negatedSizes), upload(device, sequences_));
  fallingSizes_ = HostArray<int64_t>(sizes_.size());
  std::ranges::transform(sorted.keys.download(device), fallingSizes_.data(), std::negate());
  fallingSequences_ = sorted.indices.download(device);
}

Bins Planner::pack(Strategy strategy, Detail detail) const {
  const bool falling = wantsFallingSizes(strategy);
  const HostArray<int64_t>& sizes = falling ? fallingSizes_ : sizes_;
  const HostArray<int64_t>& sequences = falling ? fallingSequences_ : sequences_;
  const std::vector<Placed> runs = packBins(sizes, summary_.rules.capacity, strategy, progress_);
  const int64_t count = runs.empty() ? 0 : std::ranges::max(runs, {}, &Placed::bin).bin + 1;

  Bins bins{arrayOf(count, 0), arrayOf(count, 0)};
  if (detail == Detail::Sequences) {
    bins.binOfSequence = arrayOf(lengths_.size(), -1);
    bins.offsetOfSequence = arrayOf(lengths_.size(), -1);
  }
  int64_t item = 0;
  for (const Placed& run : runs) {
    for (const int64_t end = item + run.count; item < end; ++item) {
      if (detail == Detail::Sequences) {
        bins.binOfSequence[sequences[item]] = run.bin;
        bins.offsetOfSequence[sequences[item]] = bins.fills[run.bin];
      }
      bins.fills[run.bin] += sizes[item];
      bins.costs[run.bin] += sizes[item] * sizes[item];
    }
  }
  return bins;
}

void Planner::record(Strategy strategy, const Bins& bins) {
  const int64_t count = bins.fills.size();
  const int64_t room = checkedProduct(count, summary_.rules.capacity);
  const int64_t maxBinCost = std::ranges::max(bins.costs);
  summary_.strategies.at(static_cast<size_t>(strategy)) = {
      .bins = count,
      .efficiency = static_cast<double>(summary_.tokens) / static_cast<double>(room),
      .denseCost = checkedProduct(room, summary_.rules.capacity),
      .maxBinCost = maxBinCost,
      .imbalance = static_cast<double>(maxBinCost) * static_cast<double>(count) /
                   static_cast<double>(summary_.attentionCost)};
}

void requireSomethingToPack(const Planner& planner) {
  const PlanSummary& summary = planner.summary();
  if (planner.isEmpty() && summary.overlong > 0) {
    fail(
        "has nothing to pack: no sequence fits {} slots. Raise --capacity, or use --overflow "
        "truncate.",
        summary.rules.longest());
  }
  if (planner.isEmpty()) {
    fail("has nothing to pack: no length is above 0.");
  }
}

Strategy chosenStrategy(const Settings& settings) {
  const std::span<const std::string_view> names = strategyOption.choices;
  return static_cast<Strategy>(std::ranges::find(names, settings.text(strategyOption)) -
                               names.begin());
}

const Area& area() {
  const auto allPlanNames = [] {
    std::vector<std::string_view> all = packing::area().names;
    all.insert(all.end(), lengthsRole.names.begin(), lengthsRole.names.end());
    return all;
  };
  static const Area described{
      .name = "plan", .options = planOptions(), .roles = {&lengthsRole}, .names = allPlanNames()};
  return described;
}

}  // namespace batchscope::plan
