#include "app/gui/workspaces/workspace.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/page/page.h"
#include "engine/report/findings_text.h"
#include "widgets/common/plain_text.h"

namespace batchscope::gui {

std::string Outcome::verdict() const {
  std::string own = verdictText(findings, coverage);
  if (othersWithFindings == 0) {
    return own;
  }
  return fmt::format("findings in {} other {}; {}", grouped(othersWithFindings),
                     othersWithFindings == 1 ? "batch" : "batches",
                     findings.empty() ? "none in this one" : "here " + own);
}

QString sentenceOnJudged(const Coverage& coverage) {
  QString sentence = coverage.judged.empty() ? Workspace::tr("Nothing was judged.")
                                             : Workspace::tr("No rule found anything wrong in %1.")
                                                   .arg(widgets::shown(coverage.judgedText()));
  if (!coverage.missed.empty() && coverage.missedIn < coverage.batches) {
    const QString missed = widgets::shown(coverage.missedText());
    sentence += " " + missed.left(1).toUpper() + missed.mid(1) + ".";
  } else if (coverage.isAbsent && coverage.isOfDataset) {
    sentence +=
        Workspace::tr(" This dataset has no %1. If they go by another name, start with --map.")
            .arg(widgets::shown(coverage.missed));
  } else if (coverage.isAbsent) {
    sentence +=
        Workspace::tr(" This dump has no %1. If they go by another name, choose them under Roles.")
            .arg(widgets::shown(coverage.missed));
  } else if (!coverage.missed.empty()) {
    sentence += Workspace::tr(" The %1 were not judged.").arg(widgets::shown(coverage.missed));
  }
  return sentence;
}

Workspace::Workspace(std::string_view area, QString title, Vocabulary vocabulary, QWidget* parent)
    : QWidget(parent),
      area_(areaNamed(area)),
      title_(std::move(title)),
      vocabulary_(std::move(vocabulary)) {}

void Workspace::exportTensors(const std::string& path) {
  if (const Exports::Writer write = exports().tensors) {
    write(path);
  }
}

void Workspace::exportTable(const std::string& path) {
  if (const Exports::Writer write = exports().table) {
    write(path);
  }
}

void Workspace::exportFigure(const std::string& path) {
  if (const Exports::Writer write = exports().figure) {
    write(path);
  }
}

void Workspace::exportPage(const Document& document, JobRunner& jobs, const std::string& path) {
  if (const Exports::Writer write = exports().page) {
    write(path);
    return;
  }
  const session::OpenInput input =
      document.dump() ? session::OpenInput::of(*document.dump()) : document.input();
  // The tokenizer is passed on as it is, since no setting names that of a sample.
  const session::Session session = document.session().withTokenizer(document.tokenizer());
  submitPage(document, jobs, path, [input, session](const Context& context) {
    const auto dataset = input.dataset ? std::make_shared<const scan::Dataset>(session.openDataset(
                                             input.dataset->path, context.progress))
                                       : nullptr;
    return page::pageOfCheck(
        context, session,
        {dataset ? session.checkDataset(*dataset, context.progress) : session.check(context, input),
         input.dump, dataset});
  });
}

void Workspace::submitPage(const Document& document, JobRunner& jobs, const std::string& path,
                           const std::function<std::string(const Context&)>& make) {
  submitFile(document, jobs, path, [make](const Context& context, formats::OutputFile& file) {
    file.write(make(context));
  });
}

void Workspace::submitFile(const Document& document, JobRunner& jobs, const std::string& path,
                           const std::function<void(const Context&, formats::OutputFile&)>& write) {
  submitGuarded(document, jobs, path, [path, write](const Context& context) {
    auto file = std::make_shared<formats::OutputFile>(path);
    write(context, *file);
    return file;
  });
}

void Workspace::submitExport(const Document& document, JobRunner& jobs, const std::string& path,
                             const std::function<void(const Context&)>& write) {
  submitGuarded(document, jobs, path, [write](const Context& context) {
    write(context);
    return nullptr;
  });
}

void Workspace::submitGuarded(const Document& document, JobRunner& jobs, const std::string& path,
                              const ExportJob& job) {
  const auto giveUp = [this](const QString& message) {
    Q_EMIT exportFailed(tr("%1 Nothing was exported.").arg(message));
  };
  // Each path has a tag of its own, so that one export never calls off another.
  jobs.submit(
      std::string(exportTag) + path,
      [job, path, inputs = document.openPaths()](const Context& context) {
        for (const std::string& input : inputs) {
          formats::requireOtherFile(path, input);
        }
        return job(context);
      },
      [this, path, giveUp](const std::shared_ptr<formats::OutputFile>& file) {
        try {
          if (file) {
            file->commit();
          }
          Q_EMIT exported(tr("Wrote %1").arg(widgets::shown(path)));
        } catch (const Error& error) {
          giveUp(widgets::shown(error.what()));
        }
      },
      giveUp);
}

QString Workspace::deviceAndTime(const JobRunner& jobs, double earlierMilliseconds) {
  return tr("%1 · %2 ms")
      .arg(jobs.deviceDescription())
      .arg(earlierMilliseconds + jobs.milliseconds(), 0, 'f', 1);
}

Outcome Workspace::outcomeOfCheck(const Document& document, const std::string& headline,
                                  const std::vector<Finding>& findings,
                                  const std::vector<Unchecked>& unchecked,
                                  const QString& device) const {
  const std::shared_ptr<const BatchReport>& report = document.report();
  Coverage coverage{.batches = 0};
  int64_t others = 0;
  for (const BatchEntry& entry : document.batchesOfVerdict()) {
    const bool isOpen = entry.report == report;
    coverage.addBatch(isOpen ? report->coverage() : entry.coverage());
    others += !isOpen && entry.report && !entry.report->findings.empty() ? 1 : 0;
  }
  Outcome outcome{.headline = widgets::shown(headline),
                  .wasChecked = true,
                  .coverage = coverage,
                  .isVouchedFor = coverage.isWhole() && others == 0,
                  .findings = findings,
                  .whatWasChecked = sentenceOnJudged(coverage),
                  .unchecked = unchecked,
                  .device = device,
                  .othersWithFindings = others};
  if (others > 0) {
    outcome.whatWasChecked =
        tr("This batch has no findings. The list of batches under Inputs marks those that have.");
  }
  if (std::string remark = report ? report->remark() : ""; !remark.empty()) {
    remark.front() = static_cast<char>(std::toupper(remark.front()));
    outcome.whatWasChecked += widgets::shown(" " + remark + ".");
  }
  if (report && !report->refusals.empty()) {
    outcome.wasChecked = !findings.empty();
    outcome.isVouchedFor = false;
    outcome.whatWasChecked = tr("Only a part of the batch could be checked.");
    outcome.problem = widgets::shown(report->refusals.front().error.what());
  }
  return outcome;
}

Outcome Workspace::outcomeWithoutView(const Document& document) const {
  const std::shared_ptr<const BatchReport>& report = document.report();
  if (!report || report->findings.empty()) {
    return {.whatWasChecked = tr("Nothing has been checked.")};
  }
  return outcomeOfCheck(document, report->headline(), report->findings, report->unchecked, {});
}

}  // namespace batchscope::gui
