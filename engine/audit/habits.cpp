#include "engine/audit/habits.h"

#include <algorithm>

#include "engine/audit/file_check.h"
#include "engine/join/group.h"

namespace batchscope::audit {
namespace {

/// Returns the members of a step that have no offsets and may be parts of rows.
std::vector<join::Member> bareMembersOf(const StepList& steps, int64_t step,
                                        const ForEach& forEach) {
  const RunNames& names = steps.names();
  const std::span<const int32_t> files = steps.filesOf(step);
  std::vector<std::optional<join::Member>> read(files.size());
  forEach(files.size(), [&](size_t index, const Context& context, const session::Session& session) {
    AuditedFile file(steps.files()[files[index]]);
    std::optional<join::Signs> signs = file.readSigns(context, session);
    if (signs && signs->kind == join::Signs::Kind::Bare &&
        (signs->mayBeShard() || signs->mayBeFirstSlice())) {
      read[index] = {file.path(), names.rankOf(file.path()), std::move(*signs),
                     file.readDigests(context, session)};
    }
  });
  std::vector<join::Member> members;
  for (std::optional<join::Member>& member : read) {
    if (member) {
      members.push_back(std::move(*member));
    }
  }
  return members;
}

void learnFrom(const join::MicroBatch& batch, RunNames& names) {
  // Without positions, the cut is known only from the seams, which the next step may not show.
  const auto showsCut = [&batch](size_t member) {
    const join::Signs& signs = batch.members[member].signs;
    return signs.isSurelyCut || !signs.mayBeFirstSlice();
  };
  for (const join::Group& group : findGroups(batch)) {
    if (group.fault == join::Group::Fault::None && std::ranges::any_of(group.members(), showsCut)) {
      join::Habit& habit =
          names.habits[seriesInName(names.shortNameOf(batch.members.front().file))];
      // The largest group wins, since one whose middle seam shows nothing looks like two of half
      // the size.
      if (group.count() > habit.count) {
        habit = {group.count(), group.cut};
      }
    }
  }
}

}  // namespace

RunNames learnHabits(const StepList& steps, const ForEach& forEach) {
  RunNames names = steps.names();
  int64_t tried = 0;
  for (int64_t step = 0;
       step < steps.stepCount() && tried < stepsThatShowHabits && names.ranks.count() > 1; ++step) {
    if (steps.filesOf(step).size() < 2) {
      continue;
    }
    std::vector<join::Member> members = bareMembersOf(steps, step, forEach);
    tried += members.empty() ? stepsThatShowHabits : 1;
    for (const join::MicroBatch& batch : microBatchesOf(std::move(members), steps.names())) {
      learnFrom(batch, names);
    }
  }
  return names;
}

}  // namespace batchscope::audit
