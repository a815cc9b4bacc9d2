#pragma once

// These functions turn findings into text for a terminal.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/settings.h"
#include "engine/report/text_layout.h"

namespace batchscope {

/// Gives the text of a token, or nothing for an id that has none. Without such a function, excerpts
/// show ids.
using TokenText = std::function<std::optional<std::string>(int64_t id)>;

/// Returns each finding with its excerpt, the harm that it does, and what to try.
std::string findingsText(const std::vector<Finding>& findings, const Styles& styles,
                         const TokenText& tokenText = {});

/// Returns only a few findings of each rule. A fault of the collator is in every batch, and a few
/// show it as well as all.
std::string abridgedFindings(std::vector<Finding> findings, const Styles& styles,
                             const TokenText& tokenText = {});

/// Returns verdictText in the colour of the worst finding. It has the good colour only if there is
/// no finding and nothing was missed.
std::string verdictOf(const std::vector<Finding>& findings, const Coverage& coverage,
                      const Styles& styles);

/// Returns the paragraph "Not checked", or an empty text if all rules ran.
std::string uncheckedText(const std::vector<Unchecked>& unchecked, const Styles& styles);

/// Returns a text such as "pad-id 0 (dump), cp 2", for those of the options that have a value.
std::string settingsText(const Settings& settings, const OptionList& options);

}  // namespace batchscope
