#pragma once

#include <string>
#include <vector>

#include "app/cli/terminal.h"
#include "engine/core/finding.h"
#include "engine/core/settings.h"
#include "engine/tokenizer/tokenizer.h"

namespace batchscope::cli {

/// Each finding with what it does and what to try. With a tokenizer, excerpts show text.
std::string findingsText(const std::vector<Finding>& findings, const Styles& styles,
                         const tokenizer::Tokenizer* tokenizer = nullptr);

/// The same with only a few of each rule: a fault of the collator is in every batch, and a few show
/// it as well as all.
std::string abridgedFindings(std::vector<Finding> findings, const Styles& styles,
                             const tokenizer::Tokenizer* tokenizer);

/// "1 error, 2 warnings", in the colour of the worst.
std::string verdictOf(const std::vector<Finding>& findings, const Styles& styles);

/// Empty if all rules ran.
std::string uncheckedText(const std::vector<Unchecked>& unchecked, const Styles& styles);

/// "pad-id 0 (dump), cp 2", of those options that have a value.
std::string settingsText(const Settings& settings, const OptionList& options);

}  // namespace batchscope::cli
