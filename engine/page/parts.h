// The parts that all pages have.
#pragma once

#include "engine/page/batch_sections.h"

namespace batchscope::page {

/// Returns the class that colours a verdict. It is `good` only if nothing was found and nothing was
/// missed.
std::string_view toneOf(std::optional<Severity> worst, bool isWhole);

Html headerOf(std::string_view source, std::string_view tone, std::string_view verdict,
              const std::vector<std::string>& lines);

/// `place` says where else the finding is, or it is empty.
Html cardOf(const Finding& finding, std::string_view place, const BatchSections& sections);

/// Returns a table that is closed at first, or nothing if it has no rows.
Html foldedTable(std::string_view title,
                 const std::vector<std::pair<std::string, std::string>>& rows);

/// Returns the whole file.
std::string documentOf(std::string_view title, const Html& body);

}  // namespace batchscope::page
