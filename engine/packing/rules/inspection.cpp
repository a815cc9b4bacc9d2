#include "engine/packing/rules/inspection.h"

#include <fmt/core.h>

#include "engine/chat/declarations.h"
#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/intake/roles.h"
#include "engine/packing/rules/families.h"

namespace batchscope::packing {
namespace {

IdRules idRulesOf(const Settings& settings) {
  const std::optional<int64_t> size = settings.integerIfAny(options::vocabSize);
  return {size ? *size - 1 : INT64_MAX, settings.integerIfAny(options::unknownId)};
}

}  // namespace

Inspection::Inspection(const Context& context, const intake::Batch& stored,
                       const intake::Collated& collated)
    : context_(context), stored_(stored), collated_(collated) {
  if (collated.labels.exist()) {
    facts_ = {context.device, collated.sequences.facts, intake::SlotFact::Live};
  }
}

void Inspection::scanSlots() {
  if (std::exchange(hasScanned_, true)) {
    return;
  }
  beginScreening();
  for (const Family& family : families()) {
    if (family.beginScans != nullptr) {
      family.beginScans(*this);
    }
  }
  ChatSearch& search = chatSearch();
  // One wait for the device brings the results of all the scans above. The next two steps then
  // share a second wait, in the census.
  labelFaults();
  search.matchMarkers();
  takeCensus();
}

std::optional<int64_t> Inspection::trainedCount() const {
  return collated_.labels.exist() ? std::optional(facts_.count(intake::SlotFact::Live))
                                  : std::nullopt;
}

void Inspection::takeCensus() {
  if (std::exchange(hasCensus_, true)) {
    return;
  }
  own_[Counted::Rows] = collated_.storedRows.count();
  own_[Counted::Slots] = collated_.slotCount();
  if (collated_.labels.exist()) {
    const LabelFaults& found = labelFaults();
    own_[Counted::Trained] = facts_.count(intake::SlotFact::Live);
    own_[Counted::UnmarkedInside] = found.evidence.count(LabelEvidence::UnmarkedInside);
    own_[Counted::TrainedStops] = found.faults.count(LabelFault::TrainsStop);
  }
}

const Census& Inspection::whole() const {
  return stored_.whole() != nullptr ? stored_.whole()->census : own_;
}

bool Inspection::holds(intake::Question question) {
  takeCensus();
  return answers_[question] = question(whole());
}

int64_t Inspection::countRowsOf(const Finding* finding) const {
  if (finding == nullptr) {
    return 0;
  }
  const HostArray<int64_t> offsets = collated_.storedRows.offsets.download(device());
  int64_t rows = 0;
  int64_t endOfRow = 0;
  for (const int64_t slot : finding->offenders) {
    if (slot >= endOfRow) {
      ++rows;
      endOfRow = offsets[stretchAt(offsets, slot) + 1];
    }
  }
  return rows;
}

Need Inspection::labels() const {
  using Kind = intake::LabelReading::Kind;
  const Kind kind = collated_.labels.kind;
  // The labels of a classifier or of a decoder cannot have the faults of labels for slots.
  return {collated_.labels.exist(),
          kind == Kind::Absent ? "labels, or a loss mask" : "labels that can be read",
          kind == Kind::NotAligned};
}

Finding* Inspection::addAtSlots(const Rule& rule, std::string tensor,
                                const Buffer<const int64_t>& slots, const Wording& wording,
                                std::optional<int64_t> count) {
  if (slots.empty()) {
    return nullptr;
  }
  const HostArray<int64_t> offenders = slots.download(device());
  const int64_t first = offenders[0];
  const int64_t row = values().rowOf(first);
  const int64_t index = first - values().rowAround(first).begin;
  int64_t counted = count.value_or(slots.size());
  if (const intake::Whole* dataset = stored_.whole()) {
    const auto inAll = dataset->counts.find({rule.id, tensor, wording.variant});
    counted = inAll != dataset->counts.end() ? inAll->second : counted;
  }
  std::string message =
      fmt::format("{}; {}at row {}, index {}",
                  countedWith(counted, wording.noun, wording.forOne, wording.forSeveral),
                  counted > 1 ? "first " : "", row, index);
  if (const int64_t stored = collated_.fields.width; collated_.isJoined()) {
    message += fmt::format(" (stored at [{}, {}])", first / stored, first % stored);
  }
  const std::optional<Expectation> expectation = expectationAt(values(), rule, first);
  if (expectation && expectation->actual.number && expectation->expected.number) {
    message += fmt::format(": found {}, expected {}", expectation->actual.text(),
                           expectation->expected.text());
  }

  Finding& finding = add(rule, std::move(tensor), std::move(message));
  finding.count = counted;
  finding.variant = wording.variant;
  finding.row = row;
  finding.index = index;
  finding.offenders = offenders;
  finding.excerpt =
      values().excerptAround(first, expectation ? "expected " + expectation->expected.text() : "");
  return &finding;
}

Finding* Inspection::addAtLabels(const Rule& rule, std::string tensor, uint32_t fault,
                                 const Wording& wording) {
  return addAtSlots(rule, std::move(tensor), labelFaults().slotsWith(device(), fault), wording);
}

void Inspection::illustrate(Finding& finding, int64_t slot, std::string remark) {
  finding.excerpt = values().excerptAround(slot, std::move(remark));
  finding.example = slot;
}

const SlotValues& Inspection::values() {
  return values_ ? *values_ : values_.emplace(device(), stored_, collated_);
}

const LabelFaults& Inspection::labelFaults() {
  beginScreening();
  return labelFaults_ ? *labelFaults_
                      : labelFaults_.emplace(screening_ ? screening_->finish(device(), slots())
                                                        : LabelFaults());
}

const CountedMarks<uint8_t>& Inspection::evidence() {
  beginScreening();
  return evidence_;
}

std::optional<int64_t> Inspection::firstHiddenId() const {
  if (const intake::Whole* dataset = stored_.whole()) {
    return dataset->conventions.hiddenId;
  }
  return collated_.maskSurvey.firstHiddenId();
}

std::optional<int64_t> Inspection::padId() const {
  return settings().has(options::padId) ? settings().integerIfAny(options::padId) : firstHiddenId();
}

const std::vector<int64_t>& Inspection::stopIds() {
  beginScreening();
  return stopIds_;
}

bool Inspection::goesAcrossDocuments() {
  // Such a trainer may still ignore the label of each document's last token.
  return stored_.trainer != nullptr && !stored_.trainer->acrossDocuments.empty() &&
         collated_.labels.exist() && holds([](const Census& all) {
           return all[Counted::UnmarkedInside] <= all[Counted::Sequences];
         });
}

void Inspection::excuseAcrossDocuments(Finding* finding) {
  if (finding != nullptr && goesAcrossDocuments()) {
    finding->severity = Severity::Info;
    finding->message += ". " + stored_.trainer->acrossDocuments;
  }
}

bool Inspection::isForCausalModel() const {
  return intake::modelTask(settings()) == intake::Task::Causal && stored_.trainer != nullptr &&
         stored_.trainer->labels == intake::Convention::Unshifted && !collated_.labels.isEither &&
         stored_.find(intake::roles::lossMask) == nullptr;
}

void Inspection::offerShiftedMask(Finding& finding) const {
  const intake::LabelReading& labels = collated_.labels;
  if (labels.kind == intake::LabelReading::Kind::Derived &&
      intake::roles::lossMask.goesBy(labels.origin) && !settings().has(options::labels)) {
    finding.message += ". If your loss mask is shifted, give --labels shifted";
    finding.cure = Cure{"Read the mask as shifted", &options::labels, "shifted"};
  }
}

ChatSearch& Inspection::chatSearch() {
  return chatSearch_ ? *chatSearch_ : chatSearch_.emplace(device(), stored_, collated_);
}

const ChatReading& Inspection::chatReading() {
  if (!chatReading_) {
    chatReading_ = hidesText() ? ChatReading() : chatSearch().finish();
    own_.sighted = chatReading_->sighted;
    if (chatReading_->chats) {
      own_.turns = chatReading_->chats->found.tally;
    }
  }
  return *chatReading_;
}

const chat::Chats* Inspection::chats() {
  const std::optional<chat::Chats>& found = chatReading().chats;
  return found ? &*found : nullptr;
}

bool Inspection::looksLikeChat() {
  // Plain text may leave out a label at each end of a document.
  static constexpr int64_t shortestPrompt = 4;
  return labels().isMet && nextTokens().isMet && ids().isMet &&
         settings().text(chat::familyOption) != "none" && holds([](const Census& all) {
           return all[Counted::UnmarkedInside] >
                  std::max(shortestPrompt * all[Counted::Sequences], all[Counted::Slots] / 64);
         });
}

chat::Summary Inspection::chatSummary() {
  const chat::Choice& choice = *chats();
  return {choice, whole().turns, settings(), labels().isMet && nextTokens().isMet};
}

bool Inspection::hidesText() {
  return holds([](const Census& all) { return all.isHabit(all[Counted::RowsThatHideText]); });
}

bool Inspection::opensMidTurn() {
  return chats() != nullptr && holds([](const Census& all) {
           return all.isHabit(all.turns.withFlaws(chat::Flaw::MidTurn));
         });
}

bool Inspection::hasBrokenBoundaries() {
  return hasError(rules::boundariesDisagree) ||
         holds([](const Census& all) { return all.isHabit(all[Counted::RowsThatLeak]); });
}

void Inspection::beginScreening() {
  if (std::exchange(hasBegunScreening_, true)) {
    return;
  }
  if (!collated_.labels.exist()) {
    evidence_ = {device(), screenIds(device(), slots(), idRulesOf(settings()))};
    return;
  }
  stopIds_ = settings().integers(options::eosId);
  if (const std::optional<int64_t> hidden = stopIds_.empty() ? firstHiddenId() : std::nullopt) {
    stopIds_ = {*hidden};
  }
  const intake::LabelReading& labels = collated_.labels;
  const bool knowsStops = settings().has(options::eosId);
  const LabelRules rules{
      .shift = labels.shift(),
      .followIds = labels.offset.has_value() || labels.areUnrelated,
      .lastLabelIsIgnored = collated_.dialect->ignoresLastLabel,
      .knowsStops = knowsStops,
      .maskMayHideStop = knowsStops && collated_.task.task == intake::Task::Rollout,
      .padIsDistinct = collated_.layout.padIsDistinct,
      .padId = padId(),
      .ids = idRulesOf(settings())};
  const LabelLandmarks landmarks{settings().integers(options::placeholderId), stopIds_};
  evidence_ = screening_.emplace(device(), slots(), landmarks, rules).evidence();
}

}  // namespace batchscope::packing
