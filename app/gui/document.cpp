#include "app/gui/document.h"

#include "engine/core/error.h"
#include "engine/core/options.h"
#include "engine/formats/read_dump.h"
#include "engine/intake/intake.h"
#include "engine/samples/samples.h"
#include "engine/samples/vocabulary.h"
#include "widgets/common/plain_text.h"

namespace batchscope::gui {
namespace {

constexpr const char* openJob = "open";
constexpr const char* intakeJob = "intake";

constexpr const char* compareJob = "other dump";
constexpr const char* sampleTokenizerName = "built in";

std::shared_ptr<const Dump> dumpAt(const Origin& origin, const Settings& settings,
                                   Progress& progress) {
  if (origin.isSample) {
    return std::make_shared<const Dump>(samples::named(origin.name).makeDump());
  }
  if (!origin.text) {
    return std::make_shared<const Dump>(formats::readDump(origin.name, settings, progress));
  }
  // A stray Ctrl+V must not put nothing in the place of what is open.
  auto pasted = std::make_shared<const Dump>(
      formats::readDumpFromText(origin.name, *origin.text, settings, progress));
  if (pasted->tensors().empty()) {
    fail("The pasted text holds no tensor. Copy one as Python prints it.");
  }
  return pasted;
}

tokenizer::SharedTokenizer tokenizerFor(const Origin& origin, const Settings& settings,
                                        const tokenizer::SharedTokenizer& current,
                                        Progress& progress) {
  if (settings.has(options::tokenizer)) {
    const std::string source = settings.text(options::tokenizer);
    return current && current->source == source ? current
                                                : tokenizer::loadTokenizer(source, progress);
  }
  if (origin.isSample && samples::named(origin.name).hasText) {
    return tokenizer::tokenizerFromText(sampleTokenizerName, samples::tokenizerJson(), progress);
  }
  return nullptr;
}

}  // namespace

/// A tokenizer or a batch name that is of no use is done without, so that there is something to
/// see.
struct Document::IntakeResult {
  IntakeResult(const Context& context, const Origin& origin, const Dump& dump,
               const Settings& settings, tokenizer::SharedTokenizer current)
      : tokenizer(std::move(current)) {
    attempt(options::tokenizer,
            [&] { tokenizer = tokenizerFor(origin, settings, tokenizer, context.progress); });
    aboutFile(dump.source, [&] {
      const intake::Intake intake(dump, settings, tokenizer ? tokenizer->settings : Settings());
      size_t chosen = 0;
      if (settings.has(options::batch)) {
        attempt(options::batch,
                [&] { chosen = aboutFile(dump.source, [&] { return intake.chosenBatch(); }); });
      }
      batchNames = intake.batchNames();
      batch = std::make_shared<const intake::Batch>(intake.makeBatch(context, chosen));
    });
  }

  void attempt(const Option& option, const std::function<void()>& use) {
    try {
      use();
    } catch (const Error& error) {
      refused.emplace_back(&option, error.what());
    }
  }

  tokenizer::SharedTokenizer tokenizer;
  std::vector<std::string> batchNames;
  std::shared_ptr<const intake::Batch> batch;
  std::vector<std::pair<const Option*, std::string>> refused;
};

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
    const bool shapesBatch =
        option == &options::tokenizer || (!option->label.empty() && option != &options::device);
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
        return dumpAt(origin, settings, context.progress);
      },
      [this, origin](std::shared_ptr<const Dump> dump) {
        const bool reloaded = dump_ && origin == origin_;
        settings_ = settingsFor(origin);
        if (const auto source = std::exchange(tokenizerForNextDump_, std::nullopt)) {
          settings_.setText(options::tokenizer, *source);
        }
        if (!reloaded) {
          other_.reset();
          tokenizer_ = origin_.isSample ? nullptr : tokenizer_;
        }
        origin_ = origin;
        dump_ = std::move(dump);
        batch_.reset();
        batchNames_.clear();
        Q_EMIT dumpChanged(reloaded);
        runIntake();
      },
      [this](const QString& message) {
        jobs_.drop(compareJob);
        tokenizerForNextDump_.reset();
        Q_EMIT openFailed(message);
      });
}

void Document::reload() {
  // Standard input can be read only once.
  if (dump_ && origin_.name != "-") {
    open(origin_);
  } else {
    runIntake();
  }
  if (other_ && otherOrigin_.isFile()) {
    compareWith(otherOrigin_);
  }
}

void Document::close() {
  for (const char* job : {openJob, intakeJob, compareJob}) {
    jobs_.drop(job);
  }
  settings_ = settingsFor({});
  origin_ = {};
  dump_.reset();
  other_.reset();
  batch_.reset();
  tokenizer_.reset();
  batchNames_.clear();
  Q_EMIT dumpChanged(false);
}

void Document::compareWith(const Origin& origin) {
  jobs_.submit(
      compareJob,
      [origin, settings = settings_](const Context& context) {
        return dumpAt(origin, settings, context.progress);
      },
      [this, origin](std::shared_ptr<const Dump> other) {
        if (dump_) {
          const bool reloaded = other_ && origin == otherOrigin_;
          otherOrigin_ = origin;
          other_ = std::move(other);
          Q_EMIT otherChanged(reloaded);
        }
      },
      [this](const QString& message) { Q_EMIT openFailed(message); });
}

void Document::stopComparing() {
  jobs_.drop(compareJob);
  other_.reset();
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
  if (batch_) {
    for (const auto& [name, setting] : batch_->settings.given()) {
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
      [origin = origin_, dump = dump_, settings = settings_,
       current = tokenizer_](const Context& context) {
        return IntakeResult(context, origin, *dump, settings, current);
      },
      [this](IntakeResult result) { takeIntake(std::move(result)); },
      [this](const QString& message) {
        batch_.reset();
        Q_EMIT intakeFailed(message);
      });
}

void Document::takeIntake(IntakeResult result) {
  tokenizer_ = std::move(result.tokenizer);
  batchNames_ = std::move(result.batchNames);
  batch_ = std::move(result.batch);
  for (const auto& [option, message] : result.refused) {
    settings_.unset(*option);
    if (option == &options::tokenizer && tokenizer_ && !origin_.isSample) {
      settings_.setText(*option, tokenizer_->source);
    }
    Q_EMIT settingRefused(widgets::shown(message));
  }
  Q_EMIT batchChanged();
}

}  // namespace batchscope::gui
