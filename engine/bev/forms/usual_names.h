#pragma once

// Other code gives the tensors of BEVDet's operator other names, or passes them in a list without
// names. This file gives them BEVDet's names.

#include "engine/intake/batch.h"

namespace batchscope::bev {

struct Renamed {
  intake::Batch batch;            ///< Its fields have BEVDet's names, and keep their origins.
  std::vector<std::string> used;  ///< These fields of the dump have been given such a name.
  bool isBevFusion = false;
};

/// Returns quickly whether renaming could make a pooling of these fields.
bool mayNeedRenaming(const std::vector<intake::Field>& fields);

Renamed withUsualNames(const intake::Batch& dumped);

}  // namespace batchscope::bev
