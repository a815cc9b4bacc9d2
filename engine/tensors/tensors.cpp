#include "engine/tensors/tensors.h"

#include "engine/tensors/diff.h"

namespace batchscope::tensors {

const Area& area() {
  static const Area described{.name = "tensors", .options = diffOptions()};
  return described;
}

}  // namespace batchscope::tensors
