#include "app/gui/shell/screenshot.h"

#include <algorithm>
#include <array>
#include <iostream>

#include "app/cli/terminal.h"
#include "app/common/window_usage.h"
#include "app/gui/shell/main_window.h"
#include "app/gui/shell/png_file.h"
#include "app/gui/shell/settle.h"
#include "engine/core/text.h"
#include "engine/formats/output_file.h"
#include "engine/report/findings_text.h"

namespace batchscope::gui {
namespace {

/// Returns what the verdict is on: the input, or the one batch of it that was chosen.
std::string subjectOfVerdict(const Document& document) {
  const std::span<const BatchEntry> judged = document.batchesOfVerdict();
  return judged.size() == 1 && document.batches().size() > 1
             ? fmt::format("{}, batch {}", document.input().name, judged.front().name)
             : document.input().name;
}

std::string styledVerdictOf(const Outcome& outcome, const Styles& styles) {
  return outcome.othersWithFindings > 0 ? styles.bold(outcome.verdict())
                                        : verdictOf(outcome.findings, outcome.coverage, styles);
}

/// Returns what the status bar and the Findings panel say, as text for a terminal.
std::string summaryOf(MainWindow& window, const std::string& picture) {
  const Styles styles = cli::stylesOfStandardOutput();
  const Document& document = window.document();
  std::string text;
  if (document.isOpen()) {
    const Outcome outcome = window.workspace().outcome();
    text = styles.bold(printable(subjectOfVerdict(document)));
    text += outcome.wasChecked ? ": " + styledVerdictOf(outcome, styles) + "\n" : "\n";
    text += outcome.headline.isEmpty() ? "\n" : printable(outcome.headline.toStdString()) + "\n\n";
    text += abridgedFindings(outcome.findings, styles, tokenTextOf(document.tokenizer()));
    text = std::string(trimmed(text + uncheckedText(outcome.unchecked, styles))) + "\n\n";
  }
  return text + fmt::format("The window was saved as {}\n", printable(picture));
}

}  // namespace

std::string takeScreenshot(MainWindow& window, const Invocation& invocation) {
  const Settings& settings = invocation.settings;
  const std::string path = settings.text(screenshotOption);
  for (const std::string& input : invocation.operands) {
    formats::requireOtherFile(path, input);
  }
  settle(window);
  std::string message = window.message().toStdString();
  const Document& document = window.document();
  const int64_t opened = std::ranges::count(
      std::array{document.isOpen(), document.isComparing(), document.tokenizer() != nullptr}, true);
  // Shards that were joined count as one input.
  const int64_t inputs =
      std::ssize(invocation.operands) - std::ssize(document.locator().otherShards);
  const int64_t asked = std::min<int64_t>(inputs + (settings.has(options::tokenizer) ? 1 : 0), 3);
  const bool isUnread = document.input().dataset && !document.datasetLengths();
  if (!message.empty() && (opened < asked || !document.isOpen() || isUnread)) {
    throw Error(message);
  }
  if (settings.has(goToOption)) {
    window.workspace().goTo(settings.text(goToOption));
    settle(window);
  }
  // A shard that was joined with the named one is an input too.
  for (const std::string& input : document.openPaths()) {
    formats::requireOtherFile(path, input);
  }
  savePng(window, path);
  std::cout << summaryOf(window, path) << std::flush;
  return message;
}

}  // namespace batchscope::gui
