#include "app/gui/document/document.h"

#include "app/gui/document/carried_settings.h"
#include "engine/core/error.h"
#include "engine/core/options.h"
#include "engine/intake/intake.h"
#include "widgets/common/plain_text.h"

namespace batchscope::gui {
namespace {

constexpr const char* openJob = "open";
constexpr const char* intakeJob = "intake";
constexpr const char* partJob = "part";

constexpr const char* compareJob = "other dump";

void unsetAll(Settings& settings, const OptionList& options) {
  for (const Option* option : options) {
    settings.unset(*option);
  }
}

}  // namespace

Document::Document(JobRunner& jobs, Settings settings, QObject* parent)
    : QObject(parent), jobs_(jobs), settings_(std::move(settings)) {
  jobs_.setDevice(settings_.text(options::device));
}

Settings Document::settingsFor(const Origin& origin) const {
  if (origin_.name.empty() || origin == origin_) {
    return settings_;
  }
  Settings settings = carriedOver(settings_, origin_, origin);
  if (tree()) {
    unsetAll(settings, trtllm::overridingOptions());
  }
  return settings;
}

void Document::open(const Origin& origin) {
  jobs_.drop(partJob);
  opening_ = origin;
  jobs_.submit(
      openJob,
      [origin, settings = settingsFor(origin)](const Context& context) {
        return readInput(origin, settings, context.progress);
      },
      [this, origin](Input input) { takeInput(origin, std::move(input)); },
      [this](const QString& message) {
        jobs_.drop(compareJob);
        tokenizerForNextDump_.reset();
        Q_EMIT openFailed(message);
      });
}

void Document::takeInput(const Origin& origin, Input input) {
  const bool reloaded =
      dump() && origin == origin_ && !input.tree == !tree() && !input.run == !run();
  settings_ = settingsFor(origin);
  if (const auto source = std::exchange(tokenizerForNextDump_, std::nullopt)) {
    settings_.setText(options::tokenizer, *source);
  }
  if (!reloaded || !input.profile != !profile()) {
    other_ = {};
    intake_.tokenizer = origin_.isSample ? nullptr : tokenizer();
  }
  if (!reloaded) {
    part_ = {};
    partDump_.reset();
    // A report's flags give way only to those that were typed with it.
    for (const auto& [name, setting] : input.settings.given()) {
      if (!origin_.name.empty() || !settings_.has(*setting.option)) {
        settings_.set(*setting.option, setting.values, setting.source);
      }
    }
    // The flags speak of the first input. What a dump has left behind says nothing of a tree.
    spec_ = origin_.name.empty() ? input.spec : std::nullopt;
    if (input.tree) {
      unsetAll(settings_, trtllm::specOptions());
      unsetAll(settings_, origin_.name.empty() ? OptionList() : trtllm::overridingOptions());
    }
  }
  origin_ = origin;
  input_ = std::move(input);
  intake_ = {.tokenizer = tokenizer()};
  Q_EMIT inputChanged(reloaded);
  Q_EMIT dumpChanged(reloaded);
  startIntake();
  reloadPart();
}

void Document::openPart(const InnerDump& part) {
  jobs_.submit(
      partJob,
      [make = part.make, settings = settings_](const Context& context) {
        return std::make_shared<const Dump>(make(context, settings));
      },
      [this, part](std::shared_ptr<const Dump> made) { takePart(part, std::move(made)); },
      [this](const QString& message) { Q_EMIT openFailed(message); });
}

void Document::reloadPart() {
  if (showsPart() && !jobs_.isRunning(partJob)) {
    openPart({.make = part_.make,
              .name = part_.name,
              .batch = settings_.text(options::batch),
              .keepsView = true});
  }
}

void Document::takePart(const InnerDump& part, std::shared_ptr<const Dump> made) {
  part_ = part;
  partDump_ = std::move(made);
  intake_ = {.tokenizer = tokenizer()};
  settings_.unset(options::batch);
  if (!part.batch.empty()) {
    settings_.setText(options::batch, part.batch);
  }
  if (!part.keepsView) {
    other_ = {};
    // The dumps of a run are alike, and the files of a tree are not.
    unsetAll(settings_, tree() ? OptionList{&options::map, &options::dialect} : OptionList());
  }
  Q_EMIT dumpChanged(part.keepsView);
  if (!part.keepsView) {
    Q_EMIT partOpened(part.area, part.rule);
  }
  startIntake();
}

void Document::setSpec(const trtllm::ModelSpec& spec) {
  spec_ = spec;
  Q_EMIT specChanged();
}

void Document::reload() {
  // Standard input can be read only once.
  if (dump() && origin_.name != "-") {
    open(origin_);
  } else {
    startIntake();
  }
  if (other() && otherOrigin_.isFile()) {
    compareWith(otherOrigin_);
  }
}

void Document::close() {
  for (const char* job : {openJob, partJob, intakeJob, compareJob}) {
    jobs_.drop(job);
  }
  settings_ = settingsFor({});
  origin_ = {};
  input_ = {};
  other_ = {};
  part_ = {};
  partDump_.reset();
  spec_.reset();
  intake_ = {};
  Q_EMIT inputChanged(false);
  Q_EMIT dumpChanged(false);
}

void Document::compareWith(const Origin& origin) {
  jobs_.submit(
      compareJob,
      [origin, settings = jobs_.isRunning(openJob) ? settingsFor(opening_) : settings_](
          const Context& context) { return readInput(origin, settings, context.progress); },
      [this, origin](Input input) {
        if (const QString obstacle = obstacleToComparing(input); dump() && !obstacle.isEmpty()) {
          Q_EMIT openFailed(tr("%1 cannot be compared with what is open: %2.")
                                .arg(widgets::shown(input.dump->source), obstacle));
        } else if (dump()) {
          const bool reloaded = other() && origin == otherOrigin_;
          otherOrigin_ = origin;
          other_ = std::move(input);
          Q_EMIT otherChanged(reloaded);
        }
      },
      [this](const QString& message) { Q_EMIT openFailed(message); });
}

QString Document::obstacleToComparing(const Input& other) const {
  if (other.tree || other.run || (hasParts() && !showsPart())) {
    return tr("of a run or a TensorRT-LLM tree, only a file that has been opened can be");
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

  // Lowering cp gives up a rank that then no longer exists.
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
  const bool needsReading = readsOtherwise(settings_, settings, profile() != nullptr);
  settings_ = std::move(settings);
  jobs_.setDevice(settings_.text(options::device));
  Q_EMIT settingsChanged();
  // A typed layout is made of its model's ids.
  if (needsReading || origin_.layout) {
    reload();
  } else {
    startIntake();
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
    // Without any spec flag, the CLI would scan.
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

void Document::startIntake() {
  if (!dump() || profile()) {
    jobs_.drop(intakeJob);
    return;
  }
  jobs_.submit(
      intakeJob,
      [origin = origin_, dump = dump(), settings = settings_, earlier = intake_](
          const Context& context) { return runIntake(context, origin, *dump, settings, earlier); },
      [this](IntakeResult result) { takeIntake(std::move(result)); },
      [this](const QString& message) {
        intake_.batch.reset();
        Q_EMIT intakeFailed(message);
      });
}

void Document::takeIntake(IntakeResult result) {
  const auto refused = std::exchange(result.refused, {});
  intake_ = std::move(result);
  for (const auto& [option, message] : refused) {
    settings_.unset(*option);
    if (option == &options::tokenizer && tokenizer() && !origin_.isSample) {
      settings_.setText(*option, tokenizer()->source);
    }
    Q_EMIT settingRefused(widgets::shown(message));
  }
  Q_EMIT batchChanged();
}

}  // namespace batchscope::gui
