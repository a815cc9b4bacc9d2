// `check`, and all else that takes a batch, on arbitrary tensors.
//
// Any mutation of the input is still a dump. A line is `--FLAG VALUE`, or `NAME DTYPE SHAPE VALUES`
// as in `input_ids int64 2,3 7 8 9`. The values repeat until the shape is full.

#include <charconv>
#include <cstring>
#include <limits>

#include "engine/bev/compute.h"
#include "engine/bev/pictures.h"
#include "engine/check/areas.h"
#include "engine/core/element.h"
#include "engine/core/text.h"
#include "engine/formats/text/settings_file.h"
#include "engine/packing/pack.h"
#include "engine/packing/packed_view.h"
#include "engine/plan/plan_view.h"
#include "engine/positions/compute.h"
#include "tests/fuzz/harness.h"
#include "tests/support/one_call.h"

namespace batchscope::fuzz {
namespace {

using Words = std::span<const std::string_view>;

constexpr int64_t mostTensorBytes = 1 << 16;

/// A letter stands for an extreme value, which one mutation can then reach.
uint64_t bitsOfWord(std::string_view word, DType dtype) {
  using Real = std::numeric_limits<double>;
  static const std::map<std::string_view, std::pair<int64_t, double>> extremes{
      {"a", {INT64_MAX, Real::infinity()}},  {"b", {INT64_MIN, -Real::infinity()}},
      {"c", {INT32_MAX, Real::quiet_NaN()}}, {"d", {INT32_MIN, 3e38}},
      {"e", {int64_t{1} << 32, 1e-38}},      {"f", {INT64_MAX / 2, -1e18}}};
  std::pair<int64_t, double> value;
  if (const auto extreme = extremes.find(word); extreme != extremes.end()) {
    value = extreme->second;
  } else {
    std::from_chars(word.begin(), word.end(), value.first);
    std::from_chars(word.begin(), word.end(), value.second);
  }
  return isFloat(dtype) ? nearestFloatBits(value.second, dtype) : value.first;
}

Tensor tensorOfWords(DType dtype, std::string_view shapeWord, Words values) {
  Shape shape;
  for (const std::string_view size : splitAtAny(shapeWord, ",-")) {
    shape.push_back(static_cast<int64_t>(bitsOfWord(size, DType::Int64)));
  }
  const int64_t byteCount = checkedByteCount(dtype, shape);
  if (byteCount > mostTensorBytes) {
    fail("is too large to be worth the time.");
  }
  Bytes bytes(byteCount);
  const int64_t size = sizeOf(dtype);
  for (int64_t index = 0; index < byteCount / size; ++index) {
    const uint64_t bits = values.empty() ? index : bitsOfWord(values[index % values.size()], dtype);
    std::memcpy(bytes.data() + index * size, &bits, size);
  }
  return {dtype, shape, bytes};
}

void takeLine(Words words, Dump& dump, Settings& settings) {
  static const OptionList known = storableOptions();
  if (words.size() == 2 && words[0].starts_with("--")) {
    const Option& option = formats::optionForKey(std::string(words[0]), known);
    // The input must not name a file of the machine.
    if (option.valueName != "FILE" && option.valueName != "PATH") {
      settings.setText(option, std::string(words[1]));
    }
  } else if (words.size() >= 3 && std::ranges::count(dump.entries, words[0], &Entry::name) == 0) {
    const DType dtype = dtypeNamed(words[1]).value_or(DType::Int64);
    dump.entries.push_back(
        {std::string(words[0]), tensorOfWords(dtype, words[2], words.subspan(3))});
  }
}

void drawPooling(const intake::Batch& batch) {
  const bev::BevView view = test::bevForView(context(), batch);
  if (view.summary.isKnown) {
    for (const bev::Page page : {bev::Page::Side, bev::Page::Compare}) {
      picturesOf(context(), view, {.page = page});
    }
  }
}

void takeBatch(const intake::Batch& batch) {
  attempt([&] { packing::pack(context(), batch).summary.toJson(); });
  attempt([&] { packing::packForView(context(), batch); });
  attempt([&] { test::checkForView(context(), batch); });
  attempt([&] { computePositions(context(), batch, positions::Output::Tensors).toJson(); });
  attempt([&] { test::positionsForView(context(), batch, {}); });
  attempt([&] { computePooling(context(), batch, bev::Output::Tensors).toJson(); });
  attempt([&] { drawPooling(batch); });
  attempt([&] { planForView(context(), plan::lengthsOfBatch(context(), batch), batch.settings); });
}

}  // namespace

void takeTensors(const std::string& input) {
  Dump dump{.source = "tensors"};
  Settings settings;
  for (const std::string_view line : splitAtAny(input, "\n")) {
    attempt([&] { takeLine(splitAtAny(line, " "), dump, settings); });
  }
  attempt([&] { test::checkDump(context(), dump, settings).toJson(); });
  takeBatch(session::DumpSource(dump, settings, {}, nullptr).at(context(), 0));
}

}  // namespace batchscope::fuzz
