// A page is one HTML file that shows a report to someone who has no Batchscope. It has no script,
// and loads nothing.
#pragma once

#include "engine/audit/run.h"
#include "engine/formats/output_file.h"
#include "engine/showing/showing.h"

namespace batchscope::page {

inline constexpr Option htmlOption{
    .name = "html",
    .label = "Page",
    .help = "Also write the result as one HTML page, to share",
    .valueName = "FILE",
};

/// The page shows the text of a few batches or rows of the input, if that is a dump or a dataset.
std::string pageOfCheck(const Context& context, const session::Session& session,
                        const session::Checked& checked);

std::string pageOfShowing(const Context& context, const session::Session& session,
                          const showing::Showing& showing);

/// The page shows the first dump that breaks each of a few rules, if it can still be read.
/// `placeOf` gives the present path of a file that the run names.
std::string pageOfRun(const Context& context, const session::Session& session,
                      const std::string& name, const audit::Run& run,
                      const std::function<std::string(const std::string&)>& placeOf);

formats::OutputKind pageKind();

}  // namespace batchscope::page
