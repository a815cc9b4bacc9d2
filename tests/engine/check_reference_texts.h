#pragma once

#include "tests/engine/check_reference_slots.h"

namespace batchscope::test {

/// Returns the offenders of the rules on ids, on what a mask hides, and on whole texts, under names
/// such as "E id-range". A list may be empty.
std::map<std::string, Ints> referenceFindingsOnTexts(const ReferenceSlots& slots);

}  // namespace batchscope::test
