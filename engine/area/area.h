#pragma once

#include <string_view>
#include <vector>

#include "engine/core/context.h"
#include "engine/intake/batch.h"
#include "engine/report/area_result.h"
#include "engine/tokenizer/load.h"

namespace batchscope {

/// All that the session, the audit and the front ends know of an area. Each area describes itself
/// in its own folder, and engine/check/areas.cpp has the one list of them. A function that an area
/// has no use for stays null.
struct Area {
  std::string_view name;   ///< Its folders have this name, and so do most of its rules' ids.
  std::string_view title;  ///< It is the heading of its flags in --help.

  OptionList options;            ///< A settings file may hold any of these.
  OptionList checkOptions;       ///< `check` takes these.
  OptionList optionsOfOneInput;  ///< The window forgets these when another input opens.
  std::vector<const intake::Role*> roles;
  /// These are all the names under which it reads something, and so the roles that --map takes.
  std::vector<std::string_view> names;
  RuleList rules;

  /// A dump with a tensor in one of these roles is meant to be checked, so an audit counts it as
  /// unreadable, and not as skipped, if the check fails.
  std::vector<const intake::Role*> leadingRoles;

  /// It says what a batch lacks if the area does not apply, for the message that nothing can be
  /// checked.
  std::string_view lack;

  /// Throws Error for settings that no batch could satisfy. An audit asks once, before any file.
  void (*requireSoundSettings)(const Settings& settings) = nullptr;

  /// Adds the settings that follow from the files beside a tokenizer.
  void (*adoptModel)(const tokenizer::ModelFiles& model, Settings& settings) = nullptr;

  /// Returns whether the tensors are the area's own, so that intake must not look for (x, y) pairs
  /// in them.
  bool (*claims)(const std::vector<intake::Field>& fields) = nullptr;

  /// Adds the settings that the area can tell from a batch, before any area checks it.
  void (*completeBatch)(const Context& context, intake::Batch& batch) = nullptr;

  bool (*appliesTo)(const intake::Batch& batch) = nullptr;

  /// Whatever is wrong with the batch is a finding. Throws Error for settings that do not fit it.
  AreaCheck (*check)(const Context& context, const intake::Batch& batch) = nullptr;
};

}  // namespace batchscope
