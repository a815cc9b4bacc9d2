#pragma once

// These functions turn whole reports into text for a terminal. They know no area and no rule.

#include <string>

#include "engine/report/findings_text.h"
#include "engine/report/report.h"
#include "engine/report/tally.h"

namespace batchscope {

/// Returns what `check` prints. Some area must have applied to one of the report's batches.
std::string reportText(const CheckReport& report, const std::string& device, const Styles& styles,
                       const TokenText& tokenText);

/// Returns what `audit` prints, under the name of its report.
std::string tallyReportText(const std::string& name, const Tally& tally, const Styles& styles);

}  // namespace batchscope
