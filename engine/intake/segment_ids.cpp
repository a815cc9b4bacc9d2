#include "engine/intake/segment_ids.h"

#include "engine/core/names.h"
#include "engine/intake/roles.h"
#include "engine/intake/rows.h"
#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"

namespace batchscope::intake {

void interpretSegmentIds(const Context& context, Batch& batch) {
  const Field* found = batch.find("segment_ids");
  const Field* ids = found != nullptr ? batch.find(roles::ids) : nullptr;
  if (ids == nullptr || found->tensor()->shape() != ids->tensor()->shape() ||
      ids->tensor()->size() == 0 || ids->tensor()->rank() == 0 ||
      !isInteger(found->tensor()->dtype()) || batch.find("seq_idx") != nullptr ||
      batch.find(roles::offsets) != nullptr) {
    return;
  }
  Device& device = context.device;
  const Buffer<const int64_t> numbers = context.loadWholeNumbers(*found->tensor());
  const int64_t rows = ids->tensor()->size() / ids->tensor()->shape().back();
  const int64_t leastFirst =
      reduce(device, alignColumns(device, evenRows(device, rows, 1), numbers, 0), Reduction::Min);

  Field& field = batch.fields[found - batch.fields.data()];
  const std::string holder(names::parentOf(field.name));
  if (leastFirst >= 1 && batch.find(roles::attentionMask) == nullptr) {
    field.name = names::join(holder, roles::attentionMask.name());
  } else if (reduce(device, numbers, Reduction::Max) >= 2) {
    field.name = names::join(holder, "seq_idx");
    // A model that is given segments builds its attention from them, whatever mask comes along.
    batch.maskWasMade = true;
  }
}

}  // namespace batchscope::intake
