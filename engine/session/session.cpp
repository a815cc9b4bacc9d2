#include "engine/session/session.h"

#include <mutex>

#include <fmt/format.h>

#include "engine/check/check.h"
#include "engine/check/mappings.h"
#include "engine/core/text.h"
#include "engine/dataset/dataset.h"
#include "engine/intake/defects.h"
#include "engine/intake/roles.h"
#include "engine/profiling/profiling.h"
#include "engine/scan/scan.h"
#include "engine/trtllm/trtllm.h"

namespace batchscope::session {
namespace {

/// Throws Error if the ids are there, but were saved as texts.
void refuseIdsAsText(const Dump& dump) {
  for (const Entry& entry : dump.entries) {
    const auto* text = std::get_if<std::string>(entry.attribute());
    const std::string_view name = names::withoutIndices(entry.name);
    // Under the name tokens, a text is more often a word than an id.
    if (text != nullptr && intake::roles::ids.goesBy(name) &&
        (names::lastPart(name) != "tokens" || parseInteger(*text))) {
      throw Error(dump.source,
                  fmt::format("has nothing to check, since its ids are no numbers: {} is {}. Save "
                              "{} as a list of integers, without quotes.",
                              entry.name, intake::valueText(*text), names::lastPart(name)));
    }
  }
}

[[noreturn]] void failWithNothingToCheck(const Dump& dump) {
  refuseIdsAsText(dump);
  std::vector<std::string_view> lacks;
  for (const Area& area : allAreas()) {
    if (!area.lack.empty()) {
      lacks.push_back(area.lack);
    }
  }
  throw Error(
      dump.source,
      fmt::format(
          "has nothing to check: {}. Its tensors are: {}. Name the ids with --map input_ids=NAME.",
          fmt::join(lacks, ", "), dump.tensorList()));
}

}  // namespace

struct Session::TokenizerSlot {
  std::mutex mutex;
  bool isSettled = false;
  tokenizer::SharedTokenizer loaded;
  chat::SharedLexicon lexicon;
};

Session::Session(Settings settings, AutoUse use)
    : settings_(std::move(settings)),
      use_(use),
      tokenizer_(std::make_shared<TokenizerSlot>()),
      devices_(std::make_shared<DeviceRunner>(settings_.text(options::device), use)) {}

Session Session::with(Settings settings) const {
  Session other(std::move(settings), use_);
  const auto agreesOn = [&](const Option& option) {
    return other.settings_.text(option) == settings_.text(option);
  };
  if (agreesOn(options::tokenizer) &&
      other.settings_.has(options::tokenizer) == settings_.has(options::tokenizer)) {
    other.tokenizer_ = tokenizer_;
  }
  if (agreesOn(options::device)) {
    other.devices_ = devices_;
  }
  return other;
}

Session Session::withTokenizer(tokenizer::SharedTokenizer loaded) const {
  Session other = *this;
  other.tokenizer_ = std::make_shared<TokenizerSlot>();
  other.tokenizer_->isSettled = true;
  other.tokenizer_->loaded = std::move(loaded);
  return other;
}

Session Session::withOwnDevice() const {
  Session other = *this;
  other.use_ = AutoUse::Cpu;
  other.devices_ = std::make_shared<DeviceRunner>(settings_.text(options::device));
  return other;
}

tokenizer::SharedTokenizer Session::tokenizer(Progress& progress) const {
  const std::scoped_lock lock(tokenizer_->mutex);
  if (!tokenizer_->isSettled && settings_.has(options::tokenizer)) {
    tokenizer_->loaded = tokenizer::loadTokenizer(settings_.text(options::tokenizer), progress);
    tokenizer_->isSettled = true;
  }
  return tokenizer_->loaded;
}

chat::SharedLexicon Session::lexicon(Progress& progress) const {
  const tokenizer::SharedTokenizer loaded = tokenizer(progress);
  const std::scoped_lock lock(tokenizer_->mutex);
  chat::SharedLexicon& known = tokenizer_->lexicon;
  if (loaded && (!known || !known->isMadeFor(settings_))) {
    known = std::make_shared<const chat::Lexicon>(loaded, settings_);
  }
  return known;
}

Settings Session::modelSettings(Progress& progress) const {
  const tokenizer::SharedTokenizer loaded = tokenizer(progress);
  if (!loaded) {
    return {};
  }
  Settings settings = loaded->model.settings;
  for (const Area& area : allAreas()) {
    if (area.adoptModel != nullptr) {
      area.adoptModel(loaded->model, settings);
    }
  }
  return settings;
}

intake::Batch Session::chosenBatch(const Context& context, const Dump& dump,
                                   std::string_view area) const {
  requireKnownRoles(settings_, area);
  const DumpSource batches = batchesOf(dump, context.progress);
  return batches.at(context, batches.chosen());
}

Settings Session::settingsForDataset(const std::string& name, Progress& progress) const {
  requireSoundSettings(settings_);
  if (settings_.has(options::select)) {
    throw Error(name,
                "is a dataset, which has no names for --select to choose from. Choose a split with "
                "--batch, or a column with --map.");
  }
  Settings settings = settings_;
  settings.fillFrom(modelSettings(progress));
  return settings;
}

scan::Dataset Session::openDataset(const std::string& path, Progress& progress) const {
  const Settings settings = settingsForDataset(path, progress);
  return scan::openDataset(path, settings, lexicon(progress), progress);
}

scan::Dataset Session::openDataset(const std::string& name,
                                   const std::vector<scan::OpenSplit>& splits,
                                   Progress& progress) const {
  const Settings settings = settingsForDataset(name, progress);
  return scan::datasetOf(name, splits, settings, lexicon(progress));
}

CheckReport Session::checkDataset(const scan::Dataset& dataset, Progress& progress) const {
  CheckReport report = scanDataset(dataset, {}, progress).report();
  requireMappingsUsed(report, settings_);
  return report;
}

CheckReport Session::check(const Context& context, const OpenInput& input) const {
  // A wrong --ignore or --chat-marker is refused before any work, and is no fault of the file.
  ignoredRules(settings_);
  chat::customFamily(settings_);
  const auto reportOnWhole = [&](AreaCheck checked) {
    return CheckReport{input.name, {reportOf(std::move(checked), {input.name}, settings_)}};
  };
  switch (input.kind) {
    case InputKind::Profile:
      return reportOnWhole(profiling::checkForReport(context, *input.profile, settings_));
    case InputKind::Tree:
      return reportOnWhole(trtllm::checkForReport(context, *input.tree, settings_));
    case InputKind::Run:
      throw Error(input.name, "is a whole run. Check it with batchscope-cli audit.");
    case InputKind::Dataset:
      return checkDataset(openDataset(input.dataset->path, context.progress), context.progress);
    case InputKind::Batches:
      break;
  }
  if (settings_.isFrom(dataset::rowsOption, Source::Flag)) {
    throw Error(input.name, "is no dataset, so --rows has no effect. Leave it out.");
  }
  DumpSource batches = batchesOf(*input.dump, context.progress);
  return check(context, *input.dump, batches);
}

CheckReport Session::check(const Context& context, const Dump& dump, DumpSource& batches) const {
  CheckReport report{dump.source, checkAll(context, batches)};
  if (!report.anyAreaApplies()) {
    failWithNothingToCheck(dump);
  }
  requireMappingsUsed(report, settings_);
  return report;
}

}  // namespace batchscope::session
