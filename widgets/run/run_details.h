#pragma once

#include "engine/audit/run.h"
#include "widgets/common/details_panel.h"

namespace batchscope::widgets {

/// Returns a text such as "66.7%", or an empty one for NaN.
std::string shareText(double share);

/// Returns the details of one file or of several, or of the whole run for an empty range.
Details detailsOfFiles(const audit::Run& run, IndexRange files);

}  // namespace batchscope::widgets
