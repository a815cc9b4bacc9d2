#include "engine/packing/check.h"

#include <fmt/core.h>

#include "engine/core/names.h"
#include "engine/intake/roles.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"
#include "kernels/packing/rules/labels.h"

namespace batchscope::packing {
namespace {

/// Notes that ids or labels were stored as floats.
void noteFloats(const intake::Batch& batch, const intake::Collated& collated,
                std::vector<std::string>& notes) {
  const bool hasLabels = collated.labels.kind == intake::LabelReading::Kind::Stored;
  for (const intake::Field* field :
       {collated.fields.ids, hasLabels ? batch.find(intake::roles::labels) : nullptr}) {
    if (field != nullptr && field->tensor()->size() > 0 && isFloat(field->tensor()->dtype())) {
      notes.push_back(fmt::format("read the {} {} as whole numbers",
                                  nameOf(field->tensor()->dtype()), field->origin));
    }
  }
}

CheckSummary figuresOf(const intake::Batch& batch, const intake::Collated& collated) {
  const intake::FoundSequences& sequences = collated.sequences;
  CheckSummary summary{.dialect = collated.dialect,
                       .detected = collated.detected,
                       .possibleDialects = possibleDialects(batch, collated.fields),
                       .trainer = batch.trainer,
                       .trainerBecause = batch.trainerBecause,
                       .task = collated.task.task,
                       .taskBecause = collated.task.because,
                       .answerSets = collated.answerSets,
                       .labels = collated.labels,
                       .shard = collated.shard,
                       .isJoined = batch.origin.joining != nullptr,
                       .rows = collated.rows,
                       .width = collated.width,
                       .sequences = sequences.count(),
                       .tokens = sequences.tokens,
                       .longest = sequences.longest,
                       .knowsPadding = collated.dialect->isPacked ||
                                       collated.fields.mask != nullptr ||
                                       collated.layout.padId.has_value(),
                       .hasPositions = collated.fields.positions != nullptr,
                       .notes = batch.notes};
  if (collated.labels.kind == intake::LabelReading::Kind::Derived) {
    summary.notes.push_back("labels derived from " + collated.labels.origin);
  }
  if (collated.isJoined()) {
    summary.notes.push_back(
        fmt::format("joined {} rows into one, as the offsets do", collated.fields.rows));
  }
  if (batch.origin.joining) {
    summary.notes.insert(summary.notes.begin(), batch.origin.joining->text());
  }
  noteFloats(batch, collated, summary.notes);
  return summary;
}

void noteChats(Inspection& check, CheckSummary& summary) {
  if (const chat::Chats* chats = check.chats()) {
    summary.chats.emplace(*chats, chats->found.tally, check.settings(),
                          check.labels().isMet && check.nextTokens().isMet);
  }
  summary.lacksTokenizer = !check.stored().lexicon && check.looksLikeChat();
}

void skipFamily(Inspection& check, const Family& family, std::string_view lack) {
  for (const FamilyRule& skipped : family.rules) {
    if (skipped.canApply == nullptr || skipped.canApply(check.stored(), check.batch())) {
      check.skip({skipped.rule}, lack);
    }
  }
}

intake::Conventions conventionsOf(Inspection& check, const CheckSummary& summary) {
  const intake::Collated& batch = check.batch();
  intake::Conventions conventions{batch.dialect,         batch.base,     batch.labels, batch.task,
                                  check.firstHiddenId(), summary.longest};
  if (summary.chats) {
    conventions.chats = static_cast<const chat::Choice&>(*check.chats());
  }
  return conventions;
}

}  // namespace

CheckedBatch checkCollated(const Context& context, const intake::Batch& batch,
                           const intake::Collated& collated) {
  CheckSummary summary = figuresOf(batch, collated);
  Inspection check(context, batch, collated);
  check.own()[Counted::Sequences] = summary.sequences;
  check.own()[Counted::Tokens] = summary.tokens;
  const bool hasChunks = collated.labels.kind == intake::LabelReading::Kind::Stored &&
                         collated.fields.ids != nullptr && predictsNextToken(collated.task.task);
  Stage reached = Stage::Shapes;
  for (const Family& family : families()) {
    const bool isPastShard = collated.shard.count > 1 && family.stage > Stage::Boundaries;
    std::string_view lack = family.stage > reached ? check.ending() : "";
    if (lack.empty() && isPastShard && !(family.judgesChunks && hasChunks)) {
      lack = lackOfShards;
    }
    if (!lack.empty()) {
      skipFamily(check, family, lack);
      continue;
    }
    context.progress.report("Checking", 0.7);
    if (family.stage >= Stage::Slots) {
      check.scanSlots();
    }
    reached = family.stage;
    summary.lastStage = isPastShard ? summary.lastStage : reached;
    summary.judgesChunks = isPastShard;
    family.check(check);
  }
  summary.supervised = check.trainedCount();
  check.own()[Counted::Trained] = summary.supervised.value_or(0);
  if (summary.supervised && summary.hasFigures() && summary.tokens < summary.slotCount()) {
    summary.supervisedPadding =
        *summary.supervised - check.labelFaults().evidence.count(LabelEvidence::LiveInSequence);
  }
  if (summary.lastStage == Stage::Labels) {
    noteChats(check, summary);
  }
  summary.missesChats = !summary.chats && areChatsStated(batch.settings);
  check.own()[Counted::TrainedPadding] = summary.supervisedPadding;
  const intake::Conventions conventions =
      batch.chunk ? conventionsOf(check, summary) : intake::Conventions();
  return {std::move(summary), check.finish(), check.own(), check.answers(), conventions};
}

}  // namespace batchscope::packing
