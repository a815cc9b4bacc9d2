#include "tests/engine/check_reference_slots.h"

#include <algorithm>
#include <numeric>

namespace batchscope::test {
namespace {

Ints stepsOf(const Ints& offsets) {
  Ints steps(offsets.size());
  std::adjacent_difference(offsets.begin(), offsets.end(), steps.begin());
  return {steps.begin() + 1, steps.end()};
}

/// The names of the offsets, and of the tensor whose steps are the real lengths.
std::pair<std::string, std::string> offsetNamesIn(const CheckCase& batch) {
  for (const auto& [spans, real] : {std::pair{"cu_seqlens_q_padded", "cu_seqlens_q"},
                                    {"cu_seqlens_padded", "cu_seqlens"},
                                    {"cu_seqlens", "cu_seqlens_unpadded"}}) {
    if (batch.offsets.contains(spans) && batch.offsets.contains(real)) {
      return {spans, real};
    }
  }
  return {batch.offsets.begin()->first, batch.offsets.begin()->first};
}

}  // namespace

ReferenceSlots::ReferenceSlots(const CheckCase& stored)
    : batch(stored),
      width(stored.width),
      ids(tensor("input_ids")),
      labels(tensor("labels")),
      positions(tensor("position_ids")),
      mask(tensor("attention_mask")),
      lossMask_(tensor("loss_mask")) {
  readSquareMask();
  base = INT64_MAX;
  for (const int64_t t : where([&](int64_t u) { return !positions.empty() && !isMasked(u); })) {
    base = std::min(base, positions[t]);
  }
  dialect = detectDialect();

  derived = labels.empty() && !lossMask_.empty();
  labels = derived ? ids : labels;
  const bool usuallyShifted = dialect == "megatron" || dialect.starts_with("nemo");
  const bool shifted =
      batch.statedLabels.empty() ? usuallyShifted : batch.statedLabels == "shifted";
  expected = shifted && !derived ? 1 : 0;

  const bool maskIsShifted =
      batch.statedLabels.empty() ? dialect == "megatron" : batch.statedLabels == "shifted";
  for (int64_t t = std::ssize(lossMask_) - 1; t >= 0 && derived && maskIsShifted; --t) {
    lossMask_[t] = t % batch.width == 0 ? 0 : lossMask_[t - 1];
  }
  findSequences();
  vote();
}

Ints ReferenceSlots::where(const Test& test) const {
  Ints slots(batch.rows * batch.width);
  std::iota(slots.begin(), slots.end(), 0);
  std::erase_if(slots, std::not_fn(test));
  return slots;
}

std::optional<int64_t> ReferenceSlots::flag(const std::string& name) const {
  return batch.numberFlags.contains(name) ? std::optional(batch.numberFlags.at(name))
                                          : std::nullopt;
}

bool ReferenceSlots::padIsDistinct() const {
  return flag("pad-id") && flag("eos-id") && flag("pad-id") != flag("eos-id");
}

bool ReferenceSlots::inOneRow(int64_t a, int64_t b) const {
  return a >= 0 && b >= 0 && a / width == b / width;
}

bool ReferenceSlots::inOneSequence(int64_t a, int64_t b) const {
  return std::ranges::any_of(sequences, [&](const Ints& slots) {
    return std::ranges::binary_search(slots, a) && std::ranges::binary_search(slots, b);
  });
}

bool ReferenceSlots::isMarked(int64_t slot) const {
  return !labels.empty() && labels[slot] != CheckCase::ignored &&
         (lossMask_.empty() || lossMask_[slot] != 0);
}

bool ReferenceSlots::isLive(int64_t slot) const {
  return isMarked(slot) && (shift() == 1 || !predictsNext() || slot % batch.width != 0);
}

bool ReferenceSlots::opensLater(int64_t slot) const {
  for (size_t index = 1; index < sequences.size(); ++index) {
    if (sequences[index].front() == slot) {
      return inOneRow(sequences[index - 1].front(), slot);
    }
  }
  return false;
}

int64_t ReferenceSlots::shift() const {
  return predictsNext() && offset.value_or(expected) >= 1 ? 1 : 0;
}

Ints ReferenceSlots::tensor(const std::string& name) const {
  return batch.perSlot.contains(name) ? batch.perSlot.at(name) : Ints();
}

void ReferenceSlots::readSquareMask() {
  for (int64_t t = 0; t * width < std::ssize(batch.sees); ++t) {
    const auto own = batch.sees.begin() + t * width;
    const auto last = own + (width - 1 - t % width) * width;
    const bool opened = std::count(own, own + width, 0) == 0 && last[t % width] == 0;
    mask.push_back(own[t % width] != 0 && !opened ? 1 : 0);
  }
}

bool ReferenceSlots::sees(int64_t query, int64_t key) const {
  return !batch.sees.empty() && query / batch.width == key / batch.width &&
         batch.sees[query * batch.width + key % batch.width] != 0;
}

bool ReferenceSlots::opensBlock(int64_t slot) const {
  if (batch.sees.empty() || isMasked(slot)) {
    return false;
  }
  const Ints earlier =
      where([&](int64_t t) { return t < slot && inOneRow(t, slot) && !isMasked(t); });
  return !earlier.empty() && !sees(earlier.back(), slot) &&
         std::ranges::none_of(earlier, [&](int64_t t) { return sees(slot, t); });
}

std::string ReferenceSlots::detectDialect() const {
  if (batch.offsets.contains("cu_seqlens_q")) {
    return "megatron";
  }
  if (batch.offsets.contains("cu_seqlens")) {
    return batch.offsets.contains("cu_seqlens_unpadded") ? "nemo-sft" : "nemo-thd";
  }
  if (batch.offsets.contains("cu_seq_lens_q") || batch.perSlot.contains("seq_idx")) {
    return "hf-flatten";
  }
  if (!mask.empty() && std::ranges::max(mask) >= 2) {
    return "segment-mask";
  }
  const Ints resets = where([&](int64_t t) {
    return !positions.empty() && t % width > 0 && positions[t] == base && !isMasked(t) &&
           !isMasked(t - 1);
  });
  const bool neverRise = !positions.empty() && std::ranges::max(positions) == base &&
                         8 * resets.size() >= positions.size();
  if (!resets.empty() && !neverRise) {
    return "position-ids";
  }
  return where([&](int64_t t) { return opensBlock(t); }).empty() ? "padded" : "square-mask";
}

void ReferenceSlots::cutByOffsets() {
  const auto [spanName, realName] = offsetNamesIn(batch);
  const std::vector<Ints>& spans = batch.offsets.at(spanName);
  width = spans.size() == 1 ? batch.rows * batch.width : batch.width;
  padding_.flip();
  for (int64_t row = 0; row < std::ssize(spans); ++row) {
    const Ints rooms = stepsOf(spans[row]);
    Ints lengths = stepsOf(batch.offsets.at(realName)[row]);
    if (spans.size() == 1 && batch.seqLens.size() == rooms.size() &&
        std::ranges::equal(batch.seqLens, rooms, std::less_equal())) {
      lengths = batch.seqLens;
    }
    lengths.resize(rooms.size());
    if (spans[row].back() < width) {
      starts_[row * width + spans[row].back()] = true;
    }
    for (size_t span = 0; span < rooms.size(); ++span) {
      for (int64_t place = 0; place < rooms[span]; ++place) {
        starts_[row * width + spans[row][span] + place] = place == 0;
        padding_[row * width + spans[row][span] + place] = place >= lengths[span];
      }
    }
  }
}

void ReferenceSlots::cutByValues() {
  const Ints numbers = dialect == "hf-flatten" ? tensor("seq_idx") : mask;
  for (int64_t t = 0; t < std::ssize(starts_); ++t) {
    if (t % width == 0) {
      starts_[t] = true;
    } else if (dialect == "position-ids") {
      starts_[t] = !isMasked(t) && positions[t] == base;
    } else if (dialect == "square-mask") {
      starts_[t] = opensBlock(t);
    } else if (dialect != "padded") {
      starts_[t] = numbers[t] != numbers[t - 1];
    }
  }
}

void ReferenceSlots::markPadRuns(int64_t first, int64_t last) {
  const Ints text =
      where([&](int64_t t) { return inOneRow(t, first) && ids[t] != flag("pad-id"); });
  const int64_t spared = padIsDistinct() ? 0 : 1;
  for (int64_t t = first; t <= last; ++t) {
    if (text.empty() || t < text.front() - spared || t > text.back() + spared) {
      padding_[t] = true;
    }
  }
}

void ReferenceSlots::markFiller(int64_t first, int64_t last) {
  for (int64_t t = last; t > first && !isMarked(t) && ids[t] == ids[last]; --t) {
    if (starts_[t] || (!positions.empty() && positions[t] == 0)) {
      std::fill(padding_.begin() + t, padding_.begin() + last + 1, true);
    }
  }
}

void ReferenceSlots::findSequences() {
  const int64_t count = batch.rows * batch.width;
  starts_.assign(count, false);
  padding_.assign(count, false);
  if (batch.offsets.empty()) {
    cutByValues();
  } else {
    cutByOffsets();
  }
  // Joined rows end in filler one by one, unless a span runs on from one into the next.
  bool apart = true;
  for (int64_t first = 0; first < count; first += batch.width) {
    apart = apart && starts_[first];
  }
  const int64_t filled = apart ? batch.width : width;
  for (int64_t first = 0; first < count && !ids.empty(); first += filled) {
    if (batch.offsets.empty() && mask.empty()) {
      markPadRuns(first, first + filled - 1);
    }
    markFiller(first, first + filled - 1);
  }

  const Ints paddingMask =
      dialect == "megatron" || dialect == "nemo-thd" ? tensor("padding_mask") : Ints();
  sequences.clear();
  for (int64_t t = 0; t < count; ++t) {
    padding_[t] = padding_[t] || isMasked(t) || (!paddingMask.empty() && paddingMask[t] != 0);
    if (starts_[t]) {
      sequences.emplace_back();
    }
    if (isReal(t)) {
      sequences.back().push_back(t);
    }
  }
  std::erase(sequences, Ints());
}

void ReferenceSlots::vote() {
  const Ints voting = where([&](int64_t t) { return !ids.empty() && isMarked(t) && isReal(t); });
  voters = std::ssize(voting);
  int64_t best = voters / 2;
  for (const int64_t d : Ints{expected, 1 - expected, 2, -1}) {
    const int64_t count = std::ranges::count_if(
        voting, [&](int64_t t) { return inOneRow(t, t + d) && labels[t] == ids[t + d]; });
    if (predictsNext() && voters >= 4 && count > best) {
      best = count;
      offset = d;
    }
  }
}

}  // namespace batchscope::test
