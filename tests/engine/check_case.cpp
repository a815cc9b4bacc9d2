#include "tests/engine/check_case.h"

#include <algorithm>

#include <fmt/core.h>

#include "tests/support/checking.h"
#include "tests/support/random.h"

namespace batchscope::test {
namespace {

struct CaseRecipe {
  std::string dialect;
  int64_t shortest = 6;
  int64_t unit = 4;  ///< of the width, and of the spans of a dialect that has real lengths
  int64_t tail = 2;  ///< the least padding at the end of a row
  int64_t prompt = 2;
  int64_t leastId = 10;
  int64_t mostId = CheckCase::vocabSize - 1;
  int64_t labelOffset = 0;

  bool hasRealLengths() const { return dialect == "megatron" || dialect.starts_with("nemo"); }

  int64_t roundedUp(int64_t size) const { return (size + unit - 1) / unit * unit; }
};

void placeTexts(CheckCase& batch, const CaseRecipe& recipe) {
  for (int64_t row = 0; row < batch.rows; ++row) {
    int64_t column = 0;
    for (int64_t left = recipe.dialect == "padded" ? 1 : anyBetween(2, 3); left > 0; --left) {
      const int64_t length = recipe.shortest + anyBetween(0, 4);
      batch.texts.push_back({row, column, length});
      column += recipe.hasRealLengths() ? recipe.roundedUp(length) : length;
    }
    batch.width =
        std::max(batch.width, recipe.roundedUp(std::max<int64_t>(column + recipe.tail, 1)));
  }
}

void writeTexts(CheckCase& batch, const CaseRecipe& recipe) {
  const int64_t slots = batch.rows * batch.width;
  Ints ids(slots, CheckCase::pad);
  Ints labels(slots, CheckCase::ignored);
  Ints positions(slots);
  Ints numbers(slots);
  int64_t number = 0;
  for (const CheckCase::Text& text : batch.texts) {
    ++number;
    for (int64_t place = 0; place < text.length; ++place) {
      const int64_t slot = batch.slotOf(text, place);
      ids[slot] =
          place + 1 == text.length ? CheckCase::eos : anyBetween(recipe.leastId, recipe.mostId);
      ids[slot] = place == 0 ? CheckCase::bos : ids[slot];
      positions[slot] = place;
      numbers[slot] = number;
      if (const int64_t holder = slot - recipe.labelOffset;
          place >= recipe.prompt && holder >= 0 && holder < slots) {
        labels[holder] = ids[slot];
      }
    }
  }
  batch.perSlot = {{"input_ids", ids}, {"labels", labels}, {"position_ids", positions}};
  if (recipe.dialect == "padded") {
    std::ranges::replace_if(numbers, [](int64_t value) { return value > 0; }, 1);
  }
  if (recipe.dialect == "padded" || recipe.dialect == "segment-mask") {
    batch.perSlot["attention_mask"] = numbers;
  } else if (recipe.dialect == "hf-flatten" && oneIn(2)) {
    batch.perSlot["seq_idx"] = numbers;
  }
}

void writeOffsets(CheckCase& batch, const CaseRecipe& recipe) {
  std::vector<Ints> spans(batch.rows);
  std::vector<Ints> real(batch.rows, Ints{0});
  for (const CheckCase::Text& text : batch.texts) {
    spans[text.row].push_back(text.first);
    real[text.row].push_back(real[text.row].back() + text.length);
  }
  for (int64_t row = 0; row < batch.rows; ++row) {
    // Without real lengths, the padding is a span of its own.
    spans[row] = recipe.hasRealLengths() ? spans[row] : real[row];
    spans[row].push_back(batch.width);
  }
  if (recipe.dialect == "megatron") {
    batch.offsets = {{"cu_seqlens_q_padded", spans}, {"cu_seqlens_q", real}};
  } else if (recipe.dialect == "nemo-sft") {
    batch.offsets = {{"cu_seqlens", spans}, {"cu_seqlens_unpadded", real}};
  } else if (recipe.dialect == "nemo-thd") {
    batch.offsets = {{"cu_seqlens_padded", spans}, {"cu_seqlens", real}};
  } else if (recipe.dialect == "hf-flatten" && !batch.perSlot.contains("seq_idx")) {
    batch.offsets = {{"cu_seq_lens_q", spans}};
  }
}

CheckCase caseFrom(const CaseRecipe& recipe) {
  CheckCase batch{.rows = anyBetween(1, 3), .shift = recipe.labelOffset};
  placeTexts(batch, recipe);
  writeTexts(batch, recipe);
  writeOffsets(batch, recipe);
  batch.numberFlags = {{"pad-id", CheckCase::pad},
                       {"bos-id", CheckCase::bos},
                       {"eos-id", CheckCase::eos},
                       {"placeholder-id", CheckCase::placeholder},
                       {"vocab-size", CheckCase::vocabSize}};
  return batch;
}

void varyOffsets(CheckCase& batch) {
  if (oneIn(3)) {
    for (auto& [name, lists] : batch.offsets) {
      for (; lists.size() > 1; lists.erase(lists.begin() + 1)) {
        const int64_t end = lists[0].back();
        std::transform(lists[1].begin() + 1, lists[1].end(), std::back_inserter(lists[0]),
                       [end](int64_t offset) { return end + offset; });
      }
    }
  }
  for (auto& [name, lists] : batch.offsets) {
    if (lists.back().size() > 2 && oneIn(6)) {
      lists.back().pop_back();
    }
  }
  if (batch.offsets.contains("cu_seqlens_padded") && oneIn(2)) {
    batch.offsets["cu_seqlens"] = batch.offsets.extract("cu_seqlens_padded").mapped();
    for (const CheckCase::Text& text : batch.texts) {
      batch.seqLens.push_back(text.length);
    }
  }
}

void scribbleOnSlots(CheckCase& batch) {
  for (auto& [name, values] : batch.perSlot) {
    for (int64_t left = anyBetween(0, 1) * anyBetween(0, 6); left > 0; --left) {
      const int64_t value = name == "labels"
                                ? anyOf<int64_t>({-100, -100, -1, 0, 1, 2, 3, 4, 5, 100})
                                : anyBetween(0, name.ends_with("mask") ? 1 : 4);
      values[anyBetween(0, std::ssize(values) - 1)] = value;
    }
  }
}

void repeatFirstRow(CheckCase& batch) {
  for (auto& [name, values] : batch.perSlot) {
    for (int64_t slot = batch.width; slot < std::ssize(values); ++slot) {
      values[slot] = values[slot % batch.width];
    }
  }
}

void varyTensors(CheckCase& batch) {
  const int64_t slots = batch.rows * batch.width;
  for (const std::string name : {"loss_mask", "attention_mask", "padding_mask"}) {
    if (oneIn(5)) {
      batch.perSlot.emplace(name, Ints(slots, name == "padding_mask" ? 0 : 1));
    }
  }
  if (oneIn(5)) {
    std::ranges::for_each(batch.perSlot["position_ids"], [](int64_t& position) { position += 2; });
  }
  if (oneIn(8)) {
    batch.perSlot["labels"] = batch.perSlot["input_ids"];
  }
  scribbleOnSlots(batch);
  for (const char* name : {oneIn(2) ? "input_ids" : "labels", "position_ids", "attention_mask"}) {
    if (oneIn(5)) {
      batch.perSlot.erase(name);
    }
  }
  if (!batch.perSlot.contains("attention_mask") && oneIn(4)) {
    batch.addSquareMask();
    for (int64_t left = anyBetween(0, 3); left > 0; --left) {
      batch.sees[anyBetween(0, std::ssize(batch.sees) - 1)] = 1;
    }
  }
}

void varyFlags(CheckCase& batch) {
  if (oneIn(4)) {
    batch.numberFlags["eos-id"] = CheckCase::pad;
  }
  if (oneIn(6)) {
    batch.numberFlags["cp"] = 2;
  }
  std::erase_if(batch.numberFlags, [](const auto&) { return oneIn(5); });
  batch.statedLabels = anyOf<std::string>({"", "", "shifted", "unshifted"});
}

}  // namespace

std::vector<std::string> CheckCase::allDialects() {
  return {"megatron",     "nemo-sft",     "nemo-thd", "hf-flatten",
          "segment-mask", "position-ids", "padded"};
}

CheckCase CheckCase::clean(const std::string& dialect) {
  CheckCase batch = caseFrom({.dialect = dialect, .labelOffset = anyBetween(0, 1)});
  batch.statedLabels = batch.shift == 1 ? "shifted" : "unshifted";
  return batch;
}

CheckCase CheckCase::noisy(const std::string& dialect) {
  // Few ids, so that they often equal their neighbours and the special ones.
  CheckCase batch = caseFrom({.dialect = dialect,
                              .shortest = anyOf<int64_t>({0, 1, 2, 3, 8}),
                              .unit = anyBetween(1, 3),
                              .tail = anyBetween(0, 2),
                              .prompt = anyBetween(0, 3),
                              .leastId = 0,
                              .mostId = 6,
                              .labelOffset = anyOf<int64_t>({0, 0, 0, 1, 1, 1, 2, -1})});
  varyOffsets(batch);
  varyTensors(batch);
  varyFlags(batch);
  batch.task =
      anyOf<std::string>({"causal", "causal", "causal", "masked", "preference", "rollout"});
  batch.numberFlags["unk-id"] = 3;
  if (oneIn(8) && batch.perSlot.contains("input_ids")) {
    std::ranges::replace_if(batch.perSlot["input_ids"], [](int64_t id) { return id > 3; }, 3);
  }
  if (oneIn(8) && batch.perSlot.contains("input_ids")) {
    std::fill_n(batch.perSlot["input_ids"].begin(), std::min<int64_t>(batch.width, 3), pad);
  }
  if (oneIn(8)) {
    batch.numberFlags["vocab-size"] = 6;
  }
  if (oneIn(6)) {
    repeatFirstRow(batch);
  }
  return batch;
}

void CheckCase::addSquareMask() {
  sees.assign(rows * width * width, 0);
  for (int64_t slot = 0; slot < rows * width; ++slot) {
    sees[slot * width + slot % width] = 1;
  }
  for (const Text& text : texts) {
    for (int64_t place = 0; place < text.length; ++place) {
      std::fill_n(sees.begin() + slotOf(text, place) * width + text.first, place, 1);
    }
  }
}

std::vector<NamedTensor> CheckCase::tensors() const {
  std::vector<NamedTensor> all;
  all.reserve(perSlot.size() + offsets.size());
  for (const auto& [name, values] : perSlot) {
    all.push_back({name, tensorOf({rows, width}, values)});
  }
  for (const auto& [name, lists] : offsets) {
    // NeMo needs a -1 at the end of even the longest row.
    const int64_t columns = std::ssize(std::ranges::max(lists, {}, &Ints::size)) + 1;
    Ints table;
    for (const Ints& list : lists) {
      table.insert(table.end(), list.begin(), list.end());
      table.insert(table.end(), columns - list.size(), -1);
    }
    all.push_back({name, tensorOf({std::ssize(lists), columns}, table, DType::Int32)});
  }
  if (!seqLens.empty()) {
    all.push_back({"seq_lens", tensorOf({std::ssize(seqLens)}, seqLens)});
  }
  if (!sees.empty()) {
    all.push_back({"attention_mask", tensorOf({rows, 1, width, width}, sees, DType::Bool)});
  }
  return all;
}

std::string CheckCase::flagWords() const {
  std::string words = statedLabels.empty() ? "" : "--labels " + statedLabels;
  words += task.empty() ? "" : " --task " + task;
  for (const auto& [name, value] : numberFlags) {
    words += fmt::format(" --{} {}", name, value);
  }
  return words;
}

std::string CheckCase::describe() const {
  return flagWords() + "\n" + listingOf(tensors());
}

}  // namespace batchscope::test
