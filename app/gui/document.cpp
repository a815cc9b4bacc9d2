#include "app/gui/document.h"

#include "engine/core/error.h"
#include "engine/core/options.h"
#include "engine/formats/read_dump.h"
#include "engine/intake/intake.h"
#include "engine/samples/samples.h"
#include "widgets/common/plain_text.h"

namespace batchscope::gui {
namespace {

constexpr const char* openJob = "open";
constexpr const char* intakeJob = "intake";

struct IntakeResult {
  std::vector<std::string> batchNames;
  std::shared_ptr<const intake::Batch> batch;
};

/// Unlike the CLI, the window needs no --batch: it starts with the first, and offers the rest.
IntakeResult takeIn(const Context& context, const Dump& dump, const Settings& settings) {
  return aboutFile(dump.source, [&] {
    const intake::Intake intake(dump, settings);
    const size_t chosen = settings.has(options::batch) ? intake.chosenBatch() : 0;
    return IntakeResult{intake.batchNames(),
                        std::make_shared<const intake::Batch>(intake.makeBatch(context, chosen))};
  });
}

}  // namespace

Document::Document(JobRunner& jobs, Settings settings, QObject* parent)
    : QObject(parent), jobs_(jobs), settings_(std::move(settings)) {
  jobs_.setDevice(settings_.text(options::device));
}

/// Settings carry over from one file to the next, but for those that name things in a file. A
/// sample brings its own, and leaves none behind.
Settings Document::settingsFor(const Origin& origin) const {
  Settings settings = settings_;
  if (origin_.name.empty() || origin == origin_) {
    return settings;
  }
  for (const auto& [name, setting] : settings_.given()) {
    const Option* option = setting.option;
    const bool namesThings =
        option == &options::select || option == &options::map || option == &options::batch;
    const bool shapesBatch = !option->label.empty() && option != &options::device;
    if (namesThings || (shapesBatch && (origin.isSample || origin_.isSample))) {
      settings.unset(*option);
    }
  }
  return settings;
}

void Document::open(const Origin& origin) {
  jobs_.submit(
      openJob,
      [origin, settings = settingsFor(origin)](const Context& context) {
        return std::make_shared<const Dump>(
            origin.isSample ? samples::named(origin.name).makeDump()
                            : formats::readDump(origin.name, settings, context.progress));
      },
      [this, origin](std::shared_ptr<const Dump> dump) {
        const bool reloaded = dump_ && origin == origin_;
        settings_ = settingsFor(origin);
        origin_ = origin;
        dump_ = std::move(dump);
        batch_.reset();
        batchNames_.clear();
        Q_EMIT dumpChanged(reloaded);
        runIntake();
      },
      [this](const QString& message) { Q_EMIT openFailed(message); });
}

void Document::reload() {
  // Standard input can be read only once.
  if (dump_ && origin_.name != "-") {
    open(origin_);
  } else {
    runIntake();
  }
}

void Document::close() {
  jobs_.drop(openJob);
  jobs_.drop(intakeJob);
  dump_.reset();
  batch_.reset();
  batchNames_.clear();
  Q_EMIT dumpChanged(false);
}

Settings Document::effectiveSettings() const {
  Settings settings = settings_;
  if (batch_) {
    for (const auto& [name, setting] : batch_->settings.given()) {
      if (setting.source == Source::Dump && !settings.has(*setting.option)) {
        settings.set(*setting.option, setting.values, Source::Dump);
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

void Document::replaceSettings(Settings settings) {
  const bool readsOtherwise = std::ranges::any_of(options::reading(), [&](const Option* option) {
    return settings.text(*option) != settings_.text(*option);
  });
  settings_ = std::move(settings);
  jobs_.setDevice(settings_.text(options::device));
  Q_EMIT settingsChanged();
  if (readsOtherwise) {
    reload();
  } else {
    runIntake();
  }
}

void Document::runIntake() {
  if (!dump_) {
    return;
  }
  jobs_.submit(
      intakeJob,
      [dump = dump_, settings = settings_](const Context& context) {
        return takeIn(context, *dump, settings);
      },
      [this](IntakeResult result) {
        batchNames_ = std::move(result.batchNames);
        batch_ = std::move(result.batch);
        Q_EMIT batchChanged();
      },
      [this](const QString& message) {
        batch_.reset();
        Q_EMIT intakeFailed(message);
      });
}

}  // namespace batchscope::gui
