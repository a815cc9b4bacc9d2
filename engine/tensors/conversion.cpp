#include "engine/tensors/conversion.h"

#include "engine/core/error.h"
#include "engine/intake/defects.h"
#include "engine/intake/jagged.h"
#include "engine/intake/roles.h"

namespace batchscope::tensors {
namespace {

template <class Element>
Tensor scalarOf(DType dtype, Element element) {
  return {dtype, {}, HostArray<Element>::copyOf(std::array{element})};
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
      const std::string_view role = names::lastPart(names::withoutIndices(entry.name));
      if (intake::roles::isOfSlots(role) || intake::roles::isOfOffsets(role) ||
          (role.empty() && !dump.lineOfItem.empty())) {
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
    } else if (*entry.attribute() != Attribute()) {
      ++conversion.texts;
    }
  }
  return conversion;
}

}  // namespace batchscope::tensors
