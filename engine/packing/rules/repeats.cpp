// The rule on text that says the same few tokens again and again.

#include "kernels/packing/rules/repeats.h"

#include "engine/core/options.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"

namespace batchscope::packing {
namespace rules {

constexpr Rule repetition{
    .id = "dataset.repetition",
    .severity = Severity::Info,
    .when =
        "In a dataset, trained text repeats a phrase of up to 16 tokens for 128 tokens or more.",
    .why =
        "Such text is mostly a fault of scraping or of generation. It teaches the model to loop, "
        "and can make the loss spike.",
    .advice =
        "Read a few of these rows. Unless they are tables or code, drop them or mask the repeats.",
};

}  // namespace rules

namespace {

Expectation expectFreshText(const SlotValues& /*values*/, int64_t /*slot*/) {
  return {{"text that goes on"}, {"the start of a repeat"}};
}

bool isChunkWithIds(const intake::Batch& stored, const intake::Collated& batch) {
  return stored.chunk && batch.fields.ids != nullptr;
}

void checkRepetition(Inspection& check) {
  const Settings& settings = check.settings();
  const bool knowsPlaceholders = check.batch().labels.exist() ||
                                 !check.stored().mayHoldFeatures() ||
                                 settings.has(options::placeholderId);
  if (!isChunkWithIds(check.stored(), check.batch()) ||
      !check.canRun(rules::repetition, {{knowsPlaceholders, "--placeholder-id"}})) {
    return;
  }
  // Padding and placeholders repeat by their nature, and have rules of their own.
  std::vector<int64_t> exempt;
  for (const Option* option : {&options::padId, &options::eosId, &options::placeholderId}) {
    std::ranges::copy(settings.integers(*option), std::back_inserter(exempt));
  }
  if (const std::optional<int64_t> padId = check.padId()) {
    exempt.push_back(*padId);
  }
  const std::string words = fmt::format("a few tokens for {} tokens or more", shortestRepeat);
  check.addAtSlots(rules::repetition, check.batch().fields.ids->origin,
                   listRepeats(check.device(), check.slots(), exempt),
                   {"passage", "repeats " + words, "repeat " + words});
}

}  // namespace

Family repeatFamily() {
  return {Stage::Labels,
          {{&rules::repetition, expectFreshText, false, isChunkWithIds}},
          checkRepetition};
}

}  // namespace batchscope::packing
