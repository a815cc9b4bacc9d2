#include "engine/positions/rules/families.h"

#include "engine/positions/rules/inspection.h"

namespace batchscope::positions {

bool runFamilies(Inspection& check, Stage last) {
  Stage reached = Stage::Support;
  for (const Family& family : families()) {
    if (family.stage > last) {
      break;
    }
    if (family.stage > reached && (check.hasError() || check.isCompact())) {
      check.skip(family.rules, "placeholders that fit their markers and grids");
    } else if (family.check != nullptr) {
      reached = family.stage;
      family.check(check);
    }
  }
  return reached == last;
}

}  // namespace batchscope::positions
