#include "app/gui/document/document.h"

#include <algorithm>
#include <iterator>

#include "app/gui/document/carried_settings.h"
#include "engine/core/error.h"
#include "engine/core/options.h"
#include "engine/intake/dialect.h"
#include "engine/profiling/declarations.h"
#include "widgets/common/plain_text.h"

namespace batchscope::gui {
namespace {

constexpr const char* openJob = "open";
constexpr const char* checkJob = "check";
constexpr const char* innerJob = "inner dump";

constexpr const char* compareJob = "other dump";

void unsetAll(Settings& settings, const OptionList& options) {
  for (const Option* option : options) {
    settings.unset(*option);
  }
}

}  // namespace

Document::Document(JobRunner& jobs, Settings settings, QObject* parent)
    : QObject(parent), jobs_(jobs), settings_(std::move(settings)), session_({}, AutoUse::Eager) {
  renewSession();
}

Settings Document::settingsFor(const session::Locator& locator) const {
  if (!isOpen() || locator == locator_) {
    return settings_;
  }
  Settings settings = carriedOver(settings_, locator_, locator);
  if (tree()) {
    unsetAll(settings, trtllm::overridingOptions());
  }
  return settings;
}

/// Returns the options that are left over from the open input, and that a dump may store itself.
OptionList Document::optionsCarriedTo(const session::Locator& locator) const {
  return isOpen() && locator != locator_ ? storableInDumps(settingsFor(locator)) : OptionList();
}

void Document::failToOpen(const QString& message) {
  jobs_.drop(compareJob);
  tokenizerForNextDump_.reset();
  Q_EMIT openFailed(message);
}

void Document::open(const session::Locator& locator) {
  jobs_.drop(innerJob);
  opening_ = locator;
  jobs_.submit(
      openJob,
      [locator, session = session_.with(settingsFor(locator)),
       carried = optionsCarriedTo(locator)](const Context& context) {
        OpenedInput opened = openWhole(context, session, locator);
        if (opened.input.dump) {
          opened.ownOptions = optionsOfDumpAmong(context, session, *opened.input.dump, carried);
        }
        return opened;
      },
      [this, locator](OpenedInput opened) { takeInput(locator, std::move(opened)); },
      [this](const QString& message) { failToOpen(message); });
}

void Document::openSeveral(const std::vector<std::string>& paths) {
  const session::Locator locator{.name = paths.front(),
                                 .otherShards = {paths.begin() + 1, paths.end()}};
  const auto takeOrCompare = [this, locator, paths](JoinAttempt attempt) {
    if (attempt.whole) {
      takeInput(locator, std::move(*attempt.whole));
      return;
    }
    if (paths.size() > 2) {
      Q_EMIT someLeftOut(static_cast<int>(paths.size()), widgets::shown(attempt.obstacle));
    }
    open({paths[0]});
    compareWith({paths[1]});
  };
  jobs_.drop(innerJob);
  jobs_.drop(compareJob);
  opening_ = locator;
  jobs_.submit(
      openJob,
      [locator, session = session_.with(settingsFor(locator)),
       carried = optionsCarriedTo(locator)](const Context& context) {
        JoinAttempt attempt = tryJoining(context, session, locator);
        if (attempt.whole) {
          attempt.whole->ownOptions =
              optionsOfDumpAmong(context, session, *attempt.whole->input.dump, carried);
        }
        return attempt;
      },
      takeOrCompare, [this](const QString& message) { failToOpen(message); });
}

std::vector<std::string> Document::openPaths() const {
  std::vector<std::string> paths{input().name, other_.name};
  if (dump()) {
    paths.push_back(dump()->source);
  }
  if (wholeDump() && wholeDump()->joining) {
    std::ranges::transform(wholeDump()->joining->parts, std::back_inserter(paths),
                           &Joining::Part::file);
  }
  return paths;
}

std::span<const BatchEntry> Document::batchesOfVerdict() const {
  const auto shown = std::ranges::find(batches(), report(), &BatchEntry::report);
  if (!report() || shown == batches().end()) {
    return {};
  }
  return settings_.has(options::batch) ? std::span(shown, 1) : std::span(batches());
}

void Document::setShowsShard(bool showsShard) {
  if (std::exchange(showsShard_, showsShard) != showsShard && hasOpenedShard()) {
    checked_ = {.tokenizer = tokenizer()};
    Q_EMIT dumpChanged(false);
    startCheck();
  }
}

void Document::takeInput(const session::Locator& locator, OpenedInput opened) {
  const bool reloaded = locator == locator_ && opened.input.kind == input().kind;
  settings_ = settingsFor(locator);
  unsetAll(settings_, opened.ownOptions);
  if (const auto source = std::exchange(tokenizerForNextDump_, std::nullopt)) {
    settings_.setText(options::tokenizer, *source);
  }
  if (!reloaded || !opened.input.profile != !profile()) {
    other_ = {};
    checked_.tokenizer = locator_.isSample ? nullptr : tokenizer();
  }
  if (!reloaded) {
    inner_ = {};
    innerDump_.reset();
    showsShard_ = false;
    // The flags that a report was made with replace the settings, except for flags that were typed
    // on the command line that opened the report.
    for (const auto& [name, setting] : opened.settingsOfReport.given()) {
      if (isOpen() || !settings_.has(*setting.option)) {
        settings_.set(*setting.option, setting.values, setting.source);
      }
    }
    // The command line's flags describe only the first input, and settings that are left over from
    // a dump must not be read as the spec of a tree.
    spec_ = !isOpen() ? opened.spec : std::nullopt;
    if (opened.input.tree) {
      unsetAll(settings_, trtllm::specOptions());
      unsetAll(settings_, !isOpen() ? OptionList() : trtllm::overridingOptions());
    }
  }
  locator_ = locator;
  opened_ = std::move(opened);
  datasetLengths_.reset();
  checked_ = {.tokenizer = tokenizer()};
  Q_EMIT inputChanged(reloaded);
  Q_EMIT dumpChanged(reloaded);
  startCheck();
  // The row of a dataset is opened again once the dataset has been read.
  if (!input().dataset) {
    reloadInner();
  }
}

void Document::openInner(const InnerDump& inner) {
  jobs_.submit(
      innerJob,
      [make = inner.make, session = session()](const Context& context) {
        return std::make_shared<const Dump>(make(context, session));
      },
      [this, inner](std::shared_ptr<const Dump> made) { takeInner(inner, std::move(made)); },
      [this](const QString& message) { Q_EMIT openFailed(message); });
}

void Document::reloadInner() {
  if (showsInner() && !jobs_.isRunning(innerJob)) {
    openInner({.make = inner_.make,
               .name = inner_.name,
               .batch = settings_.text(options::batch),
               .keepsView = true});
  }
}

void Document::takeInner(const InnerDump& inner, std::shared_ptr<const Dump> made) {
  inner_ = inner;
  innerDump_ = std::move(made);
  checked_ = {.tokenizer = tokenizer()};
  settings_.unset(options::batch);
  if (!inner.batch.empty()) {
    settings_.setText(options::batch, inner.batch);
  }
  if (!inner.keepsView) {
    other_ = {};
    showsShard_ = false;
    // The dumps of a run are alike, so --map and --dialect stay. The files of a tree differ, so
    // there they are dropped.
    unsetAll(settings_, tree() ? OptionList{&options::map, &intake::dialectOption} : OptionList());
  }
  Q_EMIT dumpChanged(inner.keepsView);
  if (!inner.keepsView) {
    Q_EMIT innerOpened(inner.area, inner.rule);
  }
  startCheck();
}

void Document::setDatasetLengths(DatasetLengths lengths) {
  datasetLengths_ = std::move(lengths);
  Q_EMIT datasetLengthsChanged();
}

void Document::setSpec(const trtllm::ModelSpec& spec) {
  spec_ = spec;
  Q_EMIT specChanged();
}

void Document::reload() {
  // Standard input can be read only once.
  if (isOpen() && locator_.name != "-") {
    open(locator_);
  } else {
    startCheck();
  }
  if (isComparing() && otherLocator_.isFile()) {
    compareWith(otherLocator_);
  }
}

void Document::close() {
  for (const char* job : {openJob, innerJob, checkJob, compareJob}) {
    jobs_.drop(job);
  }
  settings_ = settingsFor({});
  locator_ = {};
  opened_ = {};
  other_ = {};
  inner_ = {};
  innerDump_.reset();
  spec_.reset();
  datasetLengths_.reset();
  checked_ = {};
  // The next input loads the tokenizer afresh.
  session_ = session_.with(settings_.only({&options::device}));
  Q_EMIT inputChanged(false);
  Q_EMIT dumpChanged(false);
}

void Document::compareWith(const session::Locator& locator) {
  Settings settings = jobs_.isRunning(openJob) ? settingsFor(opening_) : settings_;
  // The tables of the other input are paired with the chosen table whatever their names are, so
  // --table must not filter them.
  settings.unset(profiling::tableOption);
  jobs_.submit(
      compareJob,
      [locator, session = session_.with(settings)](const Context& context) {
        return openForWindow(session, locator, context.progress).input;
      },
      [this, locator](session::OpenInput other) {
        if (const QString obstacle = obstacleToComparing(other); isOpen() && !obstacle.isEmpty()) {
          Q_EMIT openFailed(tr("%1 cannot be compared with what is open: %2.")
                                .arg(widgets::shown(other.name), obstacle));
        } else if (isOpen()) {
          const bool reloaded = isComparing() && locator == otherLocator_;
          // The other dump is never joined with its group, so it is compared with the opened shard
          // and not with the whole batch.
          setShowsShard(true);
          otherLocator_ = locator;
          other_ = std::move(other);
          Q_EMIT otherChanged(reloaded);
        }
      },
      [this](const QString& message) { Q_EMIT openFailed(message); });
}

QString Document::obstacleToComparing(const session::OpenInput& other) const {
  if (other.tree || other.run || other.dataset || (!dump() && !profile())) {
    return tr(
        "of a dataset, a run or a TensorRT-LLM tree, only a file that has been opened can be");
  }
  return !other.profile != !profile() ? tr("only one of them holds profiling tables") : QString();
}

void Document::stopComparing() {
  jobs_.drop(compareJob);
  other_ = {};
  Q_EMIT otherChanged(false);
}

void Document::useTokenizer(const std::string& source) {
  if (jobs_.isRunning(openJob)) {
    tokenizerForNextDump_ = source;
  } else {
    changeSetting(options::tokenizer, {source});
  }
}

Settings Document::effectiveSettings() const {
  Settings settings = settings_;
  if (batch()) {
    for (const auto& [name, setting] : batch()->settings.given()) {
      if (setting.source >= Source::Dump && !settings.has(*setting.option)) {
        settings.set(*setting.option, setting.values, setting.source);
      }
    }
  } else {
    settings.fillFrom(checked_.ofModel);
  }
  return settings;
}

void Document::changeSetting(const Option& option, const std::vector<std::string>& values) {
  Settings changed = settings_;
  try {
    if (values.empty()) {
      changed.unset(option);
    } else {
      changed.set(option, values);
    }
  } catch (const Error& error) {
    Q_EMIT settingRefused(widgets::shown(error.what()));
    return;
  }

  // Lowering cp unsets a rank that then no longer exists.
  for (const auto& [name, setting] : settings_.given()) {
    if (setting.option->below == &option &&
        changed.integer(*setting.option) >= changed.integer(option)) {
      changed.unset(*setting.option);
    }
  }
  replaceSettings(std::move(changed));
}

void Document::editSetting(const Option* option, const QString& text) {
  changeSetting(*option,
                text.isEmpty() ? std::vector<std::string>() : std::vector{text.toStdString()});
}

void Document::stepBatch(int steps) {
  const std::string open =
      batch() && !settings_.has(options::batch) ? batch()->name : settings_.text(options::batch);
  const int64_t next =
      std::ranges::find(batches(), open, &BatchEntry::name) - batches().begin() + steps;
  if (batches().size() > 1 && next >= 0 && next < std::ssize(batches())) {
    changeSetting(options::batch, {batches()[next].name});
  }
}

void Document::replaceSettings(Settings settings) {
  const bool needsReading = readsOtherwise(settings_, settings, profile() != nullptr) ||
                            (input().dump && joinsOtherwise(settings_, settings, locator_));
  settings_ = std::move(settings);
  renewSession();
  Q_EMIT settingsChanged();
  // The ids of a typed layout depend on the model, so any change of the settings makes it anew.
  if (needsReading || locator_.layout) {
    reload();
  } else {
    startCheck();
  }
}

Settings Document::settingsOnScreen() const {
  Settings settings = settings_;
  if (settings.isFrom(options::device, Source::Environment)) {
    settings.unset(options::device);
  }
  if (batch() && batches().size() > 1) {
    settings.setText(options::batch, batch()->name);
  }
  if (spec_) {
    unsetAll(settings, trtllm::specOptions());
    settings.fillFrom(settingsOf(*spec_));
    // Without any spec flag, the CLI would scan the whole tree instead of resolving this spec.
    settings.setText(trtllm::modelOption, spec_->model);
  }
  return settings;
}

void Document::takeStoredSettings(Settings settings) {
  if (tree() && trtllm::hasSpecFlag(settings)) {
    spec_ = trtllm::specOf(settings);
    unsetAll(settings, trtllm::specOptions());
  }
  replaceSettings(std::move(settings));
}

void Document::renewSession() {
  session_ = session();
  jobs_.setSession(session_);
}

void Document::startCheck(bool isQuick) {
  renewSession();
  if (!isOpen() || profile()) {
    jobs_.drop(checkJob);
    return;
  }
  jobs_.submit(
      checkJob,
      [session = session_, locator = locator_, dump = dump(), earlier = checked_,
       isQuick](const Context& context) {
        return checkForWindow(context, session, locator, dump.get(), earlier, isQuick);
      },
      [this](CheckedDump checked) { takeCheck(std::move(checked)); },
      [this](const QString& message) {
        checked_.batch.reset();
        checked_.report.reset();
        Q_EMIT intakeFailed(message);
      });
}

void Document::takeCheck(CheckedDump checked) {
  const auto refused = std::exchange(checked.refused, {});
  checked_ = std::move(checked);
  checkMilliseconds_ = jobs_.milliseconds();
  for (const auto& [option, message] : refused) {
    settings_.unset(*option);
    if (option == &options::tokenizer && tokenizer() && !locator_.isSample) {
      settings_.setText(*option, tokenizer()->source);
      session_ = session().withTokenizer(tokenizer());
    }
    Q_EMIT settingRefused(widgets::shown(message));
  }
  Q_EMIT batchChanged();
  if (checked_.isPartial() && !jobs_.isRunning(checkJob)) {
    startCheck(false);
  }
}

}  // namespace batchscope::gui
