#include "engine/check/check.h"
#include "engine/core/text.h"
#include "engine/page/overview.h"
#include "engine/page/page.h"
#include "engine/page/parts.h"
#include "engine/session/shards.h"

namespace batchscope::page {
namespace {

/// Adds the sequences of a dump in which a rule finds something.
void addDumpOfRun(const Context& context, const session::Session& session, const std::string& path,
                  const RuleTally& rule, const std::string& title, BatchSections& sections) {
  constexpr size_t mostSequences = 2;
  const Dump dump =
      wholeAround(context, session, session::readDump(path, session.settings(), context.progress));
  session::DumpSource source = session.batchesOf(dump, context.progress);
  while (const std::optional<intake::Batch> batch = source.next(context)) {
    BatchReport report = checkBatch(context, *batch);
    if (std::ranges::count(report.findings, rule.rule, &Finding::rule) == 0) {
      continue;
    }
    showing::Shown shown = showing::shownOf(context, *batch, std::move(report));
    keepFew(shown, std::max(mostSequences, shown.view.findings.size()));
    sections.add(shown, rule.firstFile, title);
    return;
  }
}

Finding findingOfTally(const RuleTally& rule) {
  Finding finding(*rule.rule, {}, rule.firstMessage);
  finding.severity = rule.worst;
  finding.batch = rule.firstFile;
  return finding;
}

Html cardsOfRun(const audit::Run& run, const BatchSections& sections) {
  constexpr size_t mostAcross = 50;
  const std::vector<Finding>& across = run.summary.findingsAcrossFiles();
  Html cards;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Info}) {
    for (const Finding& finding : std::span(across).first(std::min(across.size(), mostAcross))) {
      cards += finding.severity == severity ? cardOf(finding, "across files", sections) : Html();
    }
    for (const RuleTally& rule : run.summary.rules()) {
      if (rule.worst == severity && std::ranges::count(across, rule.rule, &Finding::rule) == 0) {
        cards += cardOf(findingOfTally(rule),
                        fmt::format("in {}, first in {}", counted(rule.files, "file"),
                                    std::string_view(rule.firstFile).substr(run.folderLength)),
                        sections);
      }
    }
  }
  return cards.empty() ? cards : Html("<h2>Findings</h2>\n{}", cards);
}

Html tableOfFaultyFiles(const audit::Run& run) {
  constexpr size_t mostRows = 100;
  const std::vector<int64_t> faulty = run.select({audit::RunFilter::Kind::Faulty});
  Html rows;
  for (const int64_t index : std::span(faulty).first(std::min(faulty.size(), mostRows))) {
    rows += Html("<tr><td>{}</td><td class='tone {}'>{}</td></tr>\n", run.shortNameOf(index),
                 toneOf(run.worstOf(index), true), run.remarkOn(index));
  }
  return faulty.empty()
             ? rows
             : Html(
                   "<details{}><summary>{}{} at fault</summary><div class='card'><table "
                   "class='list'><tr><th>File</th><th>Findings</th></tr>{}</table></div></"
                   "details>\n",
                   faulty.size() <= 10 ? " open" : "",
                   faulty.size() > mostRows ? fmt::format("The first {} of ", mostRows) : "",
                   counted(std::ssize(faulty), "file"), rows);
}

std::vector<std::string> remarksOn(const Tally& tally) {
  std::vector<std::string> lines{tally.totals().headline()};
  for (const auto& [files, what] : {std::pair{&tally.unreadable(), "Unreadable"},
                                    {&tally.unjudged(), "No labels judged"},
                                    {&tally.withNotes(), "Read with a note"}}) {
    if (files->files > 0) {
      lines.push_back(fmt::format("{}: {}. The first is {}: {}", what,
                                  counted(files->files, "file"), files->firstFile,
                                  files->firstMessage));
    }
  }
  return lines;
}

}  // namespace

std::string pageOfRun(const Context& context, const session::Session& session,
                      const std::string& name, const audit::Run& run,
                      const std::function<std::string(const std::string&)>& placeOf) {
  constexpr size_t mostDumps = 4;
  const Tally& tally = run.summary;
  BatchSections sections(context, session.tokenizer(context.progress));
  std::set<std::string> shown;
  for (const RuleTally& rule : tally.rules()) {
    const std::string path = placeOf(rule.firstFile);
    const std::string title = rule.firstFile.substr(run.folderLength);
    try {
      if (rule.worst > Severity::Info && shown.size() < mostDumps &&
          session::kindOf(path, session.settings()) != session::InputKind::Dataset &&
          shown.insert(path).second) {
        addDumpOfRun(context, session, path, rule, title, sections);
      }
    } catch (const Error& error) {
      sections.addRemark(fmt::format("{} cannot be shown: {}", title, error.cause()));
    }
  }

  std::optional<Severity> worst = worstOf(tally.findingsAcrossFiles());
  for (const RuleTally& rule : tally.rules()) {
    worst = std::max(worst, std::optional(rule.worst));
  }
  std::vector<std::pair<std::string, std::string>> unchecked;
  for (const auto& [id, files] : tally.unchecked()) {
    unchecked.emplace_back(id, "in " + counted(files, "file"));
  }
  Html body = headerOf(name,
                       toneOf(tally.unreadable().files > 0 ? Severity::Error : worst,
                              tally.checked() > 0 && tally.unjudged().files == 0),
                       tally.headline(), remarksOn(tally));
  body += foldedTable("Rules that could not run", unchecked);
  body += run.dumpCount() > 0 ? overviewOfRun(run) : Html();
  body += cardsOfRun(run, sections);
  body += tableOfFaultyFiles(run);
  return documentOf(name, body += sections.html());
}

}  // namespace batchscope::page
