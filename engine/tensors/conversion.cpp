#include "engine/tensors/conversion.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/intake/defects.h"
#include "engine/intake/intake.h"
#include "engine/intake/jagged.h"
#include "engine/intake/roles.h"
#include "kernels/device/cpu_device.h"

namespace batchscope::tensors {
namespace {

template <class Element>
Tensor scalarOf(DType dtype, Element element) {
  return {dtype, {}, HostArray<Element>::copyOf(std::array{element})};
}

/// Returns what `check` reports as unusable in a dump. It returns nothing for a dump that `check`
/// refuses, since converting may be the way to look into that one.
std::optional<std::vector<intake::Defect>> defectsOf(const Dump& dump, const Settings& settings) {
  const std::unique_ptr<Device> device = makeCpuDevice();
  Progress unwatched;
  std::vector<intake::Defect> defects;
  try {
    const intake::Intake batches(dump, settings);
    const size_t count = batches.batchNames().size();
    for (size_t index = 0; index < count; ++index) {
      std::ranges::copy(batches.makeBatch({*device, unwatched}, index).defects,
                        std::back_inserter(defects));
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return defects;
}

/// Throws Error if the tensors alone would hide something that `check` reports as unusable. Texts,
/// nulls and the lines of JSON Lines are what they cannot keep.
void requireSameDefects(const Dump& dump, const Conversion& conversion, const Settings& settings) {
  if (dump.lineOfItem.empty() && std::ranges::all_of(dump.entries, &Entry::tensor)) {
    return;
  }
  const auto before = defectsOf(dump, settings);
  if (!before || before->empty()) {
    return;
  }
  Dump converted{.source = dump.source};
  converted.add(conversion.tensors);
  const auto after = defectsOf(converted, settings);
  if (after && std::ranges::equal(*before, *after, {}, &intake::Defect::isCertain,
                                  &intake::Defect::isCertain)) {
    return;
  }
  throw Error(dump.source,
              fmt::format("cannot be converted without changing its verdict, since the result "
                          "would not show this: {}. Correct that first.",
                          before->front().text()));
}

}  // namespace

std::optional<Tensor> asScalarTensor(const Attribute& value) {
  if (const auto* whole = std::get_if<int64_t>(&value)) {
    return scalarOf(DType::Int64, *whole);
  }
  if (const auto* real = std::get_if<double>(&value)) {
    return scalarOf(DType::Float64, *real);
  }
  const auto* truth = std::get_if<bool>(&value);
  return truth != nullptr ? std::optional(scalarOf(DType::Bool, static_cast<uint8_t>(*truth)))
                          : std::nullopt;
}

Conversion convertToTensors(const Dump& dump, const Settings& settings) {
  intake::CutBudget budget(settings);
  Conversion conversion;
  const Dump plain = intake::withoutLookalikes(intake::withJaggedRows(dump, budget), settings);
  for (const Entry& entry : plain.entries) {
    if (const Skipped* skipped = entry.skipped()) {
      const std::string_view role = names::lastWord(entry.name);
      if (intake::roles::isOfSlotsOrOffsets(role) || (role.empty() && !dump.lineOfItem.empty())) {
        throw Error(
            dump.source,
            fmt::format(
                "cannot be converted without changing its verdict, since {} cannot be read: {}.",
                role.empty() ? "item " + entry.name : entry.name, skipped->reason));
      }
      ++conversion.unreadable;
    } else if (const std::optional<Tensor> tensor = entry.tensor() != nullptr
                                                        ? *entry.tensor()
                                                        : asScalarTensor(*entry.attribute())) {
      conversion.tensors.push_back({entry.name, *tensor});
    } else if (!entry.isNull()) {
      ++conversion.texts;
    }
  }
  requireSameDefects(dump, conversion, settings);
  return conversion;
}

}  // namespace batchscope::tensors
