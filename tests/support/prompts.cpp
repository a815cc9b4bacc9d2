#include "tests/support/prompts.h"

#include <map>

#include <fmt/ranges.h>

namespace batchscope::test {

std::string promptJson(std::string_view letters, std::string_view more) {
  const std::map<char, int64_t> special{{'S', 151652}, {'E', 151653}, {'I', 151655}, {'V', 151656}};
  std::vector<Ints> ids(1);
  std::vector<Ints> mask(1);
  for (const char letter : letters) {
    if (letter == '/') {
      ids.emplace_back();
      mask.emplace_back();
    } else {
      ids.back().push_back(special.contains(letter) ? special.at(letter) : int64_t{letter});
      mask.back().push_back(letter == '.' ? 0 : 1);
    }
  }
  std::string json = fmt::format(R"({{"input_ids": {})", ids);
  if (letters.find('.') != std::string_view::npos) {
    json += fmt::format(R"(, "attention_mask": {})", mask);
  }
  return fmt::format("{}{}{}}}", json, more.empty() ? "" : ", ", more);
}

positions::ComputedPositions computedFor(const Dump& dump, std::string_view flagWords,
                                         Device& device) {
  const Context context = contextOn(device);
  return positions::computePositions(context,
                                     intake::Intake(dump, flags(flagWords)).makeBatch(context, 0),
                                     positions::Output::Tensors);
}

positions::ComputedPositions computedFor(std::string_view json, std::string_view flagWords) {
  return computedFor(dumpOfJson(json), flagWords);
}

QString axisOf(const positions::ComputedPositions& computed, int64_t axis) {
  const std::vector<double> all = doublesOf(tensorIn(computed.tensors, "position_ids"));
  const int64_t slots = computed.prompt.rows * computed.prompt.width;
  QStringList values;
  for (int64_t slot = 0; slot < slots; ++slot) {
    values << QString::number(
        all.at(computed.walk.variant->isTgi() ? 3 * slot + axis : axis * slots + slot));
  }
  return values.join(" ");
}

PositionsAndFindings checkedPositionsOf(std::string_view json, std::string_view flagWords) {
  const positions::CheckedPositions checked =
      positions::checkPositions(strictContext(), batchOf(json, flagWords));
  return {checked.summary, checked.verdicts.findings};
}

QString positionFindingsIn(std::string_view json, std::string_view flagWords) {
  QStringList parts;
  for (Finding finding : checkedPositionsOf(json, flagWords).findings) {
    if (finding.index && !finding.row) {
      finding.tensor += fmt::format(" #{}", *finding.index);
    }
    parts << outlineOf(std::vector{finding});
  }
  return parts.join("; ");
}

std::vector<std::string> variantNamesOf(const std::vector<const positions::Variant*>& variants) {
  std::vector<std::string> names;
  names.reserve(variants.size());
  for (const positions::Variant* variant : variants) {
    names.emplace_back(variant->name);
  }
  return names;
}

}  // namespace batchscope::test
