#include "widgets/profiling/answer_pane.h"

#include <algorithm>

#include <QTableView>
#include <fmt/format.h>

#include "engine/profiling/declarations.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {
namespace {

using profiling::Answer;
using profiling::Basis;
using profiling::timeText;

ListTable::Row evidenceRow(size_t number, const QString& what, const std::string& table,
                           double microseconds, const QString& text) {
  return {{what, static_cast<double>(number)},
          {shown(table)},
          {microseconds > 0 ? shown(timeText(microseconds)) : QString(), microseconds},
          {text}};
}

/// Returns the distinct rows behind an answer. A miss has none, and lists its nearest rows instead.
std::vector<profiling::Sample> sourcesToList(const Answer& answer) {
  if (answer.basis == Basis::Miss) {
    return {};
  }
  std::vector<profiling::Sample> sources = answer.sources;
  sources.erase(std::ranges::unique(sources).begin(), sources.end());
  return sources;
}

QString sourceRowText(const Answer& answer, const profiling::Table& table,
                      const profiling::Sample& source, double measured) {
  const QString text = answer.set ? shown(table.xName + " = " + profiling::numberText(source.x))
                                  : QObject::tr("the match");
  return measured == source.y
             ? text
             : QObject::tr("%1, scaled to %2").arg(text, shown(timeText(source.y)));
}

std::string sourceText(const Answer& answer) {
  std::string text(nameOf(answer.basis));
  if (answer.miss != profiling::Miss::None) {
    text += fmt::format(" · {}", nameOf(answer.miss));
  }
  if (answer.confidence > 0) {
    text += fmt::format(" · confidence {:.2g}", answer.confidence);
  }
  return text;
}

}  // namespace

AnswerPane::AnswerPane(ProfilingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      verdict_(new VerdictBox("answer")),
      evidence_(new ListTable(
          tr("Behind the answer"),
          {{tr("From"), false}, {tr("Table"), false}, {tr("Time")}, {tr("What it is"), false}})) {
  evidence_->setObjectName("evidence");
  // Where room is short, the story comes first.
  evidence_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);

  QVBoxLayout* column = tightColumn(this);
  column->addWidget(verdict_);
  column->addWidget(evidence_, 1);
  column->addStretch();

  connect(&state, &ProfilingState::explanationChanged, this, &AnswerPane::showExplanation);
  connect(evidence_, &ListTable::chosen, this, [this](int64_t item) {
    // This calls a copy, since the jump may bring another answer, which clears `jumps_`.
    std::function(jumps_.at(item))();
  });
}

void AnswerPane::showProblem(const QString& text) {
  problem_ = text;
  state_.setExplanation(std::nullopt);
}

void AnswerPane::showExplanation() {
  jumps_.clear();
  if (const std::optional<profiling::Explanation>& explanation = state_.explanation()) {
    problem_.clear();
    showVerdict(*explanation);
    listEvidence(*explanation);
  } else {
    verdict_->setContent("–", {}, true, problem_);
    verdict_->setWarning({});
    evidence_->setRows({});
  }
  evidence_->setVisible(!jumps_.empty());
}

void AnswerPane::showVerdict(const profiling::Explanation& explanation) {
  const Answer& answer = explanation.answer;
  const QString time = shown(timeText(answer.microseconds));
  const QString value = answer.basis == Basis::Partial ? tr("over %1").arg(time) : time;
  std::string story = answer.story();
  if (const auto missed = std::ranges::find(answer.parts, Basis::Miss, &Answer::basis);
      missed != answer.parts.end()) {
    story += fmt::format(" Part {}: {}", missed - answer.parts.begin() + 1, missed->story());
  }
  if (const std::string range = answer.rangeStory(); !range.empty()) {
    story += " " + range;
  }
  verdict_->setContent(answer.basis == Basis::Miss ? tr("No answer") : value,
                       shown(sourceText(answer)), answer.miss == profiling::Miss::None,
                       shown(story));
  verdict_->setWarning(shown(answer.warning));
}

void AnswerPane::listEvidence(const profiling::Explanation& explanation) {
  std::vector<ListTable::Row> rows;
  const auto addRow = [&](int64_t part, const QString& what, const std::string& table, int64_t row,
                          double microseconds, const QString& text) {
    rows.push_back(evidenceRow(rows.size(), what.arg(row), table, microseconds, text));
    jumps_.emplace_back([this, part, table, row] {
      state_.showLookUp(part);
      state_.selectRow(state_.survey()->tableNamed(table).value_or(0), row);
    });
  };

  const bool isComposite = !explanation.answer.parts.empty();
  const QString indent = isComposite ? "    " : "";
  for (int64_t part = 0; part < std::ssize(explanation.answer.lookUps()); ++part) {
    const Answer& answer = explanation.answer.lookUps()[part];
    const bool isMiss = answer.basis == Basis::Miss;
    if (isComposite) {
      rows.push_back(
          evidenceRow(rows.size(), tr("Part %1").arg(part + 1), answer.kernel, answer.microseconds,
                      shown(fmt::format("{}. {}", nameOf(answer.basis), answer.story()))));
      rows.back().front().isBold = true;
      rows.back().back().icon = isMiss ? std::optional(Severity::Warning) : std::nullopt;
      jumps_.emplace_back([this, part] { state_.showLookUp(part); });
    }
    const std::string& table = answer.set ? answer.tableOfSet : answer.kernel;
    for (const profiling::Sample& source : sourcesToList(answer)) {
      const profiling::TableSurvey& survey =
          state_.survey()->tables[state_.survey()->tableNamed(table).value_or(0)];
      const profiling::RowPlace& stored = survey.rows[source.row];
      const double measured = stored.isOnCurve() ? stored.sample.y : source.y;
      addRow(part, indent + tr("Row %1"), table, source.row, measured,
             sourceRowText(answer, *survey.table, source, measured));
    }
    for (const profiling::NearRow& near : explanation.nearRows[part]) {
      addRow(part, indent + tr("Nearest: row %1"), near.table, near.row, near.microseconds,
             shown(near.text));
    }
  }
  evidence_->setRows(std::move(rows));
}

}  // namespace batchscope::widgets
