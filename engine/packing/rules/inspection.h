#pragma once

#include <map>
#include <optional>
#include <string>

#include "engine/chat/summary.h"
#include "engine/intake/chunk.h"
#include "engine/packing/chat_reading.h"
#include "engine/packing/slot_values.h"
#include "engine/report/collector.h"
#include "kernels/packing/rules/labels.h"
#include "kernels/packing/rules/offenders.h"

namespace batchscope::packing {

/// How a message goes on from a count, as in "3 labels train on padding".
struct Wording {
  std::string_view noun;
  std::string_view forOne;
  std::string_view forSeveral;
  uint32_t variant = 0;  ///< See Finding.
};

using intake::Census;
using intake::Counted;

/// The scans that families begin before any of them reads one, so that a GPU is waited for once.
/// One that a batch lacks the tensors for stays empty.
struct Scans {
  CountedMarks<uint8_t> gaps;
  Offenders attendedPadding;
  Offenders paddingBeforeAnswers;
  CountedMarks<uint8_t> positionFaults;
  Offenders doubleBos;
  Offenders unsupervised;
  intake::GroupSearch duplicates;
};

/// One check of one batch: what the rules look at, and the collector that they report to.
class Inspection : public Collector {
 public:
  Inspection(const Context& context, const intake::Batch& stored, const intake::Collated& collated);

  const Context& context() const { return context_; }

  Device& device() const { return context_.device; }

  const intake::Batch& stored() const { return stored_; }

  const Settings& settings() const { return stored_.settings; }

  const intake::Collated& batch() const { return collated_; }

  CollatedSlots slots() const { return {collated_.tensors, collated_.layout, collated_.sequences}; }

  /// Runs the scans of all families, and takes the census. It must come before the rules on slots.
  void scanSlots();

  Scans& scans() { return scans_; }

  /// Returns how many labels the loss sees, if the batch has any.
  std::optional<int64_t> trainedCount() const;

  /// Returns the census of this batch alone, to which the rules add what they count. What they add
  /// must not depend on which rows the batch happens to hold.
  Census& own() { return own_; }

  /// Returns the census of the batch's dataset, or else its own. While a dataset is read that is
  /// only an estimate, so it may decide a severity or a wording, but no offenders.
  const Census& whole() const;

  /// Answers a question from that census, and notes it. A dataset is read again if its final census
  /// gives another answer.
  bool holds(intake::Question question);

  const std::map<intake::Question, bool>& answers() const { return answers_; }

  /// Returns "batch" or "dataset", for messages.
  std::string_view wholeName() const { return stored_.chunk ? "dataset" : "batch"; }

  /// Counts the rows in which a finding has offenders. The finding may be null.
  int64_t countRowsOf(const Finding* finding) const;

  // These are the needs that several families have.

  Need offsets() const {
    return {collated_.offsets.has_value(), "offsets, such as cu_seqlens", true};
  }

  Need labels() const;

  /// It is met by labels that are the next tokens of the ids.
  Need nextTokens() const {
    const intake::Task task = collated_.task.task;
    return {predictsNextToken(task), "--task causal, since nothing shows the task",
            task != intake::Task::Unknown};
  }

  Need labelOffset() const {
    return {collated_.labels.offset.has_value(), "at least 4 labels, most of which copy ids"};
  }

  Need ids() const { return {collated_.fields.ids != nullptr, "input_ids"}; }

  /// Adds a finding whose offenders are slots, with the place and the excerpt of the first. Returns
  /// null, and adds nothing, if there are no slots. It counts them, unless `count` is given.
  Finding* addAtSlots(const Rule& rule, std::string tensor, const Buffer<const int64_t>& slots,
                      const Wording& wording, std::optional<int64_t> count = {});

  /// Adds a finding as addAtSlots does, at the labels that have that LabelFault.
  Finding* addAtLabels(const Rule& rule, std::string tensor, uint32_t fault,
                       const Wording& wording);

  /// Has a finding about the whole batch show one slot.
  void illustrate(Finding& finding, int64_t slot, std::string remark);

  /// Ends the check after the present stage. The later rules are skipped for that lack.
  void endFor(std::string_view lack) { ending_ = lack; }

  /// Returns the lack that ends the check, or an empty text while it goes on.
  std::string_view ending() const { return ending_; }

  /// Returns the values of the slots. They are downloaded when first asked for, so that a clean
  /// batch stays on the device.
  const SlotValues& values();

  /// Returns the faults of the labels. They are found when first asked for, and are empty if the
  /// batch has no labels.
  const LabelFaults& labelFaults();

  /// Returns an IdEvidence for each slot if the batch has ids, and a LabelEvidence if it has
  /// labels. It does not wait for the device.
  const CountedMarks<uint8_t>& evidence();

  std::optional<int64_t> firstHiddenId() const;

  /// Returns the pad id, or else the first id that the mask hides.
  std::optional<int64_t> padId() const;

  /// Returns the EOS ids, or else the first id that the mask hides, since batches are often padded
  /// with EOS.
  const std::vector<int64_t>& stopIds();

  /// Returns whether the batch trains all its tokens, for a trainer that then means to go across
  /// its documents.
  bool goesAcrossDocuments();

  /// Lowers a finding to a note if goesAcrossDocuments explains it. The finding may be null.
  void excuseAcrossDocuments(Finding* finding);

  /// Returns whether the model's config.json says that it is a causal transformers model, and the
  /// batch has the names of one. Such a model takes no loss mask.
  bool isForCausalModel() const;

  /// Offers to read a loss mask as shifted, if the labels come from one that may be.
  void offerShiftedMask(Finding& finding) const;

  /// Returns what the tokenizer shows of the batch. It is read when first asked for.
  const ChatReading& chatReading();

  /// Returns the chats of the batch, or null if it has none that can be judged.
  const chat::Chats* chats();

  /// Returns whether the labels leave out stretches of text, as they do the prompts of a chat.
  bool looksLikeChat();

  /// Returns what is trained of the chats of the whole. The batch must have chats.
  chat::Summary chatSummary();

  /// Returns whether the attention mask hides text, so that turns cannot be read.
  bool hidesText();

  /// Returns whether sequences begin in the middle of a turn, so that others end in one.
  bool opensMidTurn();

  /// Returns whether an error says that the sequences are not where the batch claims.
  bool hasBrokenBoundaries();

 private:
  /// Counts what several families go by.
  void takeCensus();
  void beginScreening();
  ChatSearch& chatSearch();

  const Context& context_;
  const intake::Batch& stored_;
  const intake::Collated& collated_;
  std::string_view ending_;
  Census own_;
  bool hasCensus_ = false;
  std::map<intake::Question, bool> answers_;
  std::optional<SlotValues> values_;
  CountedMarks<uint8_t> facts_;
  bool hasScanned_ = false;
  Scans scans_;
  bool hasBegunScreening_ = false;
  std::optional<LabelScreening> screening_;
  CountedMarks<uint8_t> evidence_;
  std::optional<LabelFaults> labelFaults_;
  std::optional<ChatSearch> chatSearch_;
  std::vector<int64_t> stopIds_;
  std::optional<ChatReading> chatReading_;
};

}  // namespace batchscope::packing
