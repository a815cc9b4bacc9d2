#include "app/python/core/call.h"

#include <nanobind/stl/string.h>

#include <chrono>
#include <thread>

#include <fmt/ranges.h>

#include "app/python/core/pyarrow.h"
#include "app/python/core/values.h"
#include "engine/check/check.h"
#include "engine/core/text.h"
#include "engine/formats/text/settings_file.h"
#include "engine/formats/write_tensors.h"
#include "engine/page/page.h"
#include "engine/report/report_text.h"

namespace batchscope::python {
namespace {

const cli::Command* commandNamed(std::string_view name) {
  const std::vector<cli::Command>& all = cli::allCommands();
  const auto found = std::ranges::find(
      all, name,
      [](const cli::Command& command) -> std::string_view { return command.usage.name; });
  if (found == all.end()) {
    fail("{} is not a command.", name);
  }
  return &*found;
}

Settings settingsOfCall(const cli::Command& command, const Model& model, const Keywords& keywords) {
  Settings settings = model.session.settings();
  const OptionList known = keywords.empty() ? OptionList() : command.usage.options();
  for (const auto& [key, values] : keywords) {
    const Option& option = formats::optionForKey(key, known);
    settings.set(option,
                 option.isList() ? values : std::vector{fmt::format("{}", fmt::join(values, ","))});
  }
  addWeakerSources(settings);
  requireSoundSettings(settings);
  return settings;
}

/// Lets Ctrl+C end long work. Python runs its handlers only when it is asked to.
Progress::Listener signalListener() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds pause(100);
  return [pause, caller = std::this_thread::get_id(), next = Clock::now() + pause](
             std::string_view /*stage*/, double /*share*/) mutable {
    if (std::this_thread::get_id() == caller && Clock::now() > next) {
      next = Clock::now() + pause;
      const nb::gil_scoped_acquire gil;
      if (PyErr_CheckSignals() != 0) {
        throw nb::python_error();
      }
    }
  };
}

}  // namespace

Model::Model(const std::optional<std::string>& tokenizer)
    : session(tokenizer ? Settings().setText(options::tokenizer, *tokenizer) : Settings()) {
  Progress progress;
  session.tokenizer(progress);
}

std::vector<std::pair<std::string_view, std::string_view>> Check::rules() const {
  std::vector<std::pair<std::string_view, std::string_view>> all;
  for (const Finding& finding : checked_.report.findings()) {
    all.emplace_back(finding.rule->id, nameOf(finding.severity));
  }
  return all;
}

std::string Check::verdict() const {
  return verdictText(checked_.report.findings(), checked_.report.coverage());
}

TokenText Check::tokenText() const {
  Progress progress;
  return tokenTextOf(session_.tokenizer(progress));
}

std::string Check::text() const {
  return std::string(
      trimmed(reportText(checked_.report, session_.deviceDescription(), Styles(), tokenText())));
}

std::string Check::textOfRules(const std::vector<std::string>& ids) const {
  std::vector<Finding> findings = checked_.report.findings();
  std::erase_if(findings, [&ids](const Finding& finding) {
    return std::ranges::count(ids, finding.rule->id) == 0;
  });
  return std::string(trimmed(abridgedFindings(findings, Styles(), tokenText())));
}

std::string Check::html() const {
  Progress progress(signalListener());
  const session::Session session = session_.withOwnDevice();
  return session.run(progress, [&](const Context& context) {
    return page::pageOfCheck(context, session, checked_);
  });
}

Call::Call(std::string_view command, const Model& model, const Keywords& keywords,
           std::vector<std::string> operands)
    : command_(commandNamed(command)),
      // Python's threads may make calls side by side, and a device serves one at a time.
      session_(model.session.with(settingsOfCall(*command_, model, keywords)).withOwnDevice()),
      operands_(std::move(operands)) {}

void Call::setBatch(nb::handle batch, const nb::callable& adapt) {
  host_.dump = dumpOfObject(operands_.at(0), batch, adapt, session_.settings());
}

void Call::setSplits(const nb::dict& sources) {
  std::vector<scan::OpenSplit>& splits = host_.splits.emplace();
  for (const auto& [name, source] : sources) {
    splits.push_back({nb::cast<std::string>(name), rowsOfSource(operands_.at(0), source)});
  }
}

Check Call::check() {
  host_.listener = signalListener();
  cli::Console console(session_, operands_, host_);
  session::Checked checked = cli::checkOperands(console);
  return {session_, std::move(checked), console.takeNotes()};
}

bool Call::run(bool hasColours, bool wantsPage) {
  host_.listener = signalListener();
  host_.styles = Styles(hasColours);
  host_.wantsPage = wantsPage;
  cli::Console console(session_, operands_, host_);
  const bool isFine = command_->run(console) == exitFine;

  // The results are read here, where the GIL is free. NumPy lacks some dtypes, as an npz file does.
  for (auto& [name, tensor] : host_.tensors) {
    tensor = console.run([&stored = tensor](const Context& context) {
      return formats::dtypeWhenWritten(stored.dtype(), ".npz") == stored.dtype()
                 ? Tensor(stored.dtype(), stored.shape(), stored.bytes(context.progress))
                 : Tensor(DType::Float32, stored.shape(),
                          toFloat32(context.device, context.load(stored)).download(context.device));
    });
  }
  return isFine;
}

}  // namespace batchscope::python
