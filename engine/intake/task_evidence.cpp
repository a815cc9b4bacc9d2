#include "engine/intake/task_evidence.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/names.h"
#include "engine/intake/label_cause.h"
#include "engine/intake/roles.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"

namespace batchscope::intake {
namespace {

constexpr auto rolloutNames = options::detail::words("advantages", "responses", "action_mask",
                                                     "old_log_probs", "response_lengths");

FoundTask taskOfModel(Task task) {
  return {task, "the model's config.json says so"};
}

std::optional<FoundTask> taskByNames(const Batch& stored) {
  if (stored.taskOfParts) {
    return stored.taskOfParts;
  }
  for (const Field& field : stored.fields) {
    const std::string_view name = names::lastWord(field.origin);
    if (field.tensor() == nullptr) {
      continue;
    }
    if (std::ranges::count(rolloutNames, name) > 0) {
      return FoundTask{Task::Rollout, fmt::format("the batch has {}", name)};
    }
    if (name == "decoder_input_ids" || name == "decoder_attention_mask") {
      return FoundTask{Task::Seq2seq, fmt::format("the batch has {}", name)};
    }
  }
  return std::nullopt;
}

/// Tells the task of labels that belong to no slot.
FoundTask taskOfOwnLabels(const Context& context, const Batch& stored, const Collated& batch) {
  Device& device = context.device;
  const Field* labels = stored.find(roles::labels);
  const bool areRows = labels != nullptr
                           ? labels->tensor()->rank() == 2 && isInteger(labels->tensor()->dtype())
                           : stored.foreignLabels.empty();
  if (areRows &&
      (labels == nullptr ||
       !areClassNumbers(reduce(device, context.loadWholeNumbers(*labels->tensor()), Reduction::Max),
                        reduce(device, batch.tensors.ids, Reduction::Max)))) {
    return {Task::Seq2seq, "the labels are rows of their own"};
  }
  return {modelTask(stored.settings) == Task::Seq2seq && labels == nullptr ? Task::Seq2seq
                                                                           : Task::Classify,
          "the labels belong to no slot"};
}

/// What the labels of a batch's slots show of its task.
class LabelWitness {
 public:
  LabelWitness(Device& device, const Batch& stored, const Buffer<const uint8_t>& votes,
               const Collated& batch)
      : device_(device), stored_(stored), votes_(votes), batch_(batch), labels_(batch.labels) {}

  /// Returns nothing if the labels neither copy the ids nor show another task.
  std::optional<FoundTask> task() const {
    const std::optional<Task> model = modelTask(stored_.settings);
    const bool isOtherModel = model && !predictsNextToken(*model);
    const bool isFew = labels_.voters < leastVoters;
    const auto causal = [] { return FoundTask{Task::Causal, "the labels copy the ids"}; };
    if (isFew && labels_.asExpected == labels_.voters) {
      return model ? taskOfModel(*model) : FoundTask{Task::Causal, "nothing shows another"};
    }
    if (labels_.offset &&
        ((labels_.offset != 0 && !isOtherModel) || labels_.agreeing == labels_.voters)) {
      return causal();
    }
    if (liesOnMaskTokens()) {
      return FoundTask{Task::Masked, "most labels lie on one id, as on a mask token"};
    }
    if (!labels_.offset && !isOfCausalTrainer() && numbersClasses()) {
      return FoundTask{Task::Classify, "the labels are small numbers"};
    }
    if (model == Task::Seq2seq && !isOneRunInEachRow()) {
      return labels_.offset ? causal() : FoundTask{Task::Masked, "the labels are scattered"};
    }
    if (isOtherModel && (model != Task::Classify || !labels_.offset)) {
      return taskOfModel(*model);
    }
    if (labels_.offset) {
      return causal();
    }
    return isFew ? std::optional(FoundTask{Task::Causal, "nothing shows another"}) : std::nullopt;
  }

  /// Returns whether the labels of each row are one run at an end of it, as a decoder's are.
  bool isOneRunInEachRow() const {
    return reduce(device_,
                  countMarkedInEach(device_, batch_.layout.rows, votes_, Vote::EdgeOfMarked),
                  Reduction::Max) <= 1;
  }

 private:
  bool liesOnMaskTokens() const {
    const Buffer<uint8_t> replaced = filledMarks(device_, votes_.size(), 1);
    unmarkWhere(device_, flagMarked(device_, votes_, Vote::Voter), 0, 1, replaced);
    unmarkWhere(device_, flagMarked(device_, votes_, Vote::Same), 1, 1, replaced);
    const Buffer<const int64_t> slots = listMarked(device_, replaced, 1);
    const auto [id, count] = commonestOf(device_, gather(device_, batch_.tensors.ids, slots));
    if (count < 2 || 2 * count <= slots.size() || 5 * count < 2 * labels_.voters) {
      return false;
    }
    // A mask token stands nowhere but under a label.
    const int64_t everywhere =
        countMarked(device_, flagWithin(device_, batch_.tensors.ids, id, id), 1);
    if (10 * count < 9 * everywhere) {
      return false;
    }
    // Labels that lie on padding are on one id too, but run to an end of their rows.
    return id != stored_.settings.integerIfAny(options::padId) &&
           (batch_.fields.mask != nullptr || !isOneRunInEachRow() || count < 2 * leastVoters);
  }

  /// Returns whether the batch is from a trainer that shifts its labels, and so is causal. The ids
  /// must go by that trainer's own name, since any model's batch may have input_ids.
  bool isOfCausalTrainer() const {
    return stored_.trainer != nullptr && stored_.trainer->labels == Convention::Shifted &&
           !names::endsIn(batch_.fields.ids->origin, "input_ids");
  }

  bool numbersClasses() const {
    const Buffer<const int64_t> labels =
        gather(device_, batch_.tensors.labels, listMarked(device_, votes_, Vote::Voter));
    return areClassNumbers(reduce(device_, labels, Reduction::Max),
                           reduce(device_, batch_.tensors.ids, Reduction::Max));
  }

  Device& device_;
  const Batch& stored_;
  const Buffer<const uint8_t>& votes_;
  const Collated& batch_;
  const LabelReading& labels_;
};

/// Tells the task of labels that follow the ids at no offset, and show no task by themselves.
FoundTask taskOfStrangeLabels(const Batch& stored, const Collated& batch, const LabelCause& cause,
                              bool isOneRunInEachRow) {
  if (modelTask(stored.settings) == Task::Causal) {
    return taskOfModel(Task::Causal);
  }
  if (cause.showsCopy || (batch.dialect->isPacked && !cause.text.empty())) {
    return {Task::Causal, "the labels are a copy of the ids"};
  }
  const LabelReading& labels = batch.labels;
  if (labels.isStated || (labels.expected == 1 && !labels.isEither)) {
    return {Task::Causal, labels.because};
  }
  if (isOneRunInEachRow && !batch.dialect->isPacked) {
    return {Task::Seq2seq, "the labels follow no ids and are padded on their own"};
  }
  return {Task::Unknown, "the labels follow the ids at no offset"};
}

}  // namespace

FoundTask settleTask(const Context& context, const Batch& stored,
                     const Buffer<const uint8_t>& votes, Collated& batch) {
  Device& device = context.device;
  LabelReading& labels = batch.labels;
  std::optional<FoundTask> found = taskByNames(stored);
  if (const std::optional<Task> stated = statedTask(stored.settings)) {
    found = {*stated, "--task says so"};
  }
  if (!found && labels.kind == LabelReading::Kind::NotAligned) {
    found = taskOfOwnLabels(context, stored, batch);
  }
  if (!found && votes.empty()) {
    const std::optional<Task> model = modelTask(stored.settings);
    found = model
                ? taskOfModel(*model)
                : FoundTask{labels.exist() ? Task::Causal : Task::Unknown, "nothing shows another"};
  }

  const LabelWitness witness(device, stored, votes, batch);
  found = found ? found : witness.task();
  if (!labels.offset && labels.voters >= leastVoters &&
      (!found || predictsNextToken(found->task))) {
    const LabelCause cause = findLabelCause(device, batch, votes);
    found = found ? found : taskOfStrangeLabels(stored, batch, cause, witness.isOneRunInEachRow());
    labels.areUnrelated = predictsNextToken(found->task);
    // The causes are worded for the rows of a table, and a chunk is one long row.
    labels.cause = stored.chunk ? "" : cause.text;
  }

  FoundTask settled = found.value_or(FoundTask());
  if (settled.task != Task::Unknown && !predictsNextToken(settled.task)) {
    labels.areNextTokens = false;
    labels.offset = std::nullopt;
  }
  return settled;
}

}  // namespace batchscope::intake
