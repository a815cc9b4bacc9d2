#pragma once

#include "engine/audit/run.h"
#include "widgets/common/details_panel.h"

namespace batchscope::widgets {

/// "66.7%", or empty for a NaN.
std::string shareText(double share);

/// Of one file, of several, or with an empty range of the whole run.
Details detailsOfFiles(const audit::Run& run, IndexRange files);

}  // namespace batchscope::widgets
