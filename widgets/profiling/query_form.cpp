#include "widgets/profiling/query_form.h"

#include <algorithm>

#include <QComboBox>
#include <QCompleter>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

#include "engine/profiling/queries/example_query.h"
#include "widgets/common/controls.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"

namespace batchscope::widgets {
namespace {

using profiling::TypedQuery;

constexpr int lettersOfChoice = 10;

QLineEdit* textField(const QString& name, const QString& hint) {
  auto* field = new QLineEdit;
  field->setObjectName(name);
  field->setPlaceholderText(hint);
  field->setToolTip(hint);
  field->setMaxLength(INT_MAX);
  return field;
}

}  // namespace

QueryForm::QueryForm(ProfilingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      form_(new QFormLayout(this)),
      listed_(narrowBox("query-list", tr("Query from the file"), lettersOfChoice)),
      op_(narrowBox("query-op", tr("Op of the query"), lettersOfChoice)),
      dtype_(narrowBox("query-dtype", tr("Dtype of the query"), lettersOfChoice)) {
  op_->setEditable(true);
  op_->setInsertPolicy(QComboBox::NoInsert);
  op_->completer()->setFilterMode(Qt::MatchContains);
  op_->completer()->setCompletionMode(QCompleter::PopupCompletion);
  for (const profiling::QueryDtype& dtype : profiling::queryDtypes()) {
    dtype_->addItem(shown(dtype.name));
  }
  dtype_->setToolTip(tr("Of the tensors that name no dtype after their shape"));

  form_->setContentsMargins(fontMetrics().height(), 10, 12, 6);
  form_->setVerticalSpacing(5);
  form_->setHorizontalSpacing(10);
  form_->addRow(tr("From file"), listed_);
  form_->addRow(tr("Op"), op_);
  addField(&TypedQuery::inputs, "inputs", tr("Inputs"), tr("128,4096; none; 4096 float32"));
  addField(&TypedQuery::output, "output", tr("Output"), tr("128,4096"));
  form_->addRow(tr("Dtype"), dtype_);
  addField(&TypedQuery::seqLens, "seq-lens", tr("seq_lens"), tr("1000, 2000"));
  addField(&TypedQuery::queryLens, "query-lens", tr("query_lens"), tr("none, for decoding"));
  addField(&TypedQuery::rankGroup, "rank-group", tr("Rank group"), tr("0-7, or 0, 8"));
  addField(&TypedQuery::tier, "tier", tr("Tier"), tr("from the device grid"));
  addField(&TypedQuery::epSize, "ep-size", tr("EP size"), tr("not configured"));
  form_->addRow(QString(), makeButtons());

  connect(listed_, &QComboBox::activated, this,
          [this](int index) { setQuery(TypedQuery::of(queries_.at(index))); });
  connect(op_, &QComboBox::activated, this, [this] { startWith(entry()); });
  connect(op_->lineEdit(), &QLineEdit::textEdited, this, [this] {
    showFields();
    Q_EMIT edited();
  });
  connect(dtype_, &QComboBox::activated, this, &QueryForm::edited);
  connect(&state, &ProfilingState::surveyChanged, this, &QueryForm::showSurvey);
  connect(&state, &ProfilingState::tableChanged, this, &QueryForm::showFields);
}

void QueryForm::addField(TypedQuery::Field field, const QString& name, const QString& label,
                         const QString& hint) {
  QLineEdit* editor = textField("query-" + name, hint);
  connect(editor, &QLineEdit::textEdited, this, &QueryForm::edited);
  form_->addRow(label, editor);
  fields_.emplace_back(field, editor);
}

QWidget* QueryForm::makeButtons() const {
  auto* example = new QPushButton(tr("Example"));
  example->setObjectName("query-example");
  example->setAccessibleName(tr("Fill in an example query"));
  example->setToolTip(tr("Fill in a query that the curve on the plot answers"));
  connect(example, &QPushButton::clicked, this, &QueryForm::fillInExample);
  auto* file = new QPushButton(tr("Open Queries…"));
  file->setToolTip(tr("Step through a file that batchscope-cli latency takes"));
  connect(file, &QPushButton::clicked, this, &QueryForm::fileRequested);

  auto* box = new QWidget;
  auto* row = new QHBoxLayout(box);
  row->setContentsMargins({});
  row->addWidget(example);
  row->addWidget(file);
  row->addStretch();
  return box;
}

TypedQuery QueryForm::query() const {
  TypedQuery typed{.op = op_->currentText().toStdString(),
                   .dtype = dtype_->currentText().toStdString()};
  for (const auto& [field, editor] : fields_) {
    typed.*field = editor->isHidden() ? "" : editor->text().toStdString();
  }
  return typed;
}

void QueryForm::setListed(std::vector<profiling::Query> queries,
                          const std::vector<profiling::Answer>& answers) {
  const auto kept = static_cast<size_t>(std::max(listed_->currentIndex(), 0));
  // The user's edits stay in the form, unless the file's own query has changed.
  const bool isUnchanged = kept < std::min(queries.size(), queries_.size()) &&
                           TypedQuery::of(queries[kept]) == TypedQuery::of(queries_[kept]);
  queries_ = std::move(queries);
  listed_->clear();
  for (size_t number = 0; number < queries_.size(); ++number) {
    const profiling::Answer& answer = answers[number];
    listed_->addItem(
        answer.miss == profiling::Miss::None ? QIcon() : severityIcon(Severity::Warning),
        tr("%1 · %2 · %3")
            .arg(QString::number(number), shown(nameOf(answer.basis)),
                 shown(queries_[number].mappedOp())));
  }
  showFields();
  listed_->setCurrentIndex(kept < queries_.size() ? static_cast<int>(kept) : 0);
  if (!isUnchanged && !queries_.empty()) {
    setQuery(TypedQuery::of(queries_[listed_->currentIndex()]));
  }
}

void QueryForm::fillInExample() {
  startWith(opUsing(*state_.survey()->profile, state_.hasTable() ? state_.table().name : ""));
}

bool QueryForm::isBlank() const {
  return op_->currentText().isEmpty();
}

void QueryForm::startWith(const profiling::OpEntry* entry) {
  const std::optional<int64_t> curve = state_.focusCurve();
  if (entry != nullptr) {
    setQuery(exampleFor(*state_.survey()->profile, *entry,
                        curve ? &state_.table().curves[*curve] : nullptr));
  }
}

void QueryForm::setQuery(const TypedQuery& query) {
  op_->setCurrentIndex(op_->findText(QString::fromStdString(query.op)));
  op_->setEditText(QString::fromStdString(query.op));
  dtype_->setCurrentText(shown(query.dtype));
  for (const auto& [field, editor] : fields_) {
    editor->setText(QString::fromStdString(query.*field));
    editor->setCursorPosition(0);
  }
  showFields();
  Q_EMIT edited();
}

void QueryForm::showSurvey() {
  const QString typed = state_.survey() ? op_->currentText() : QString();
  op_->clear();
  if (state_.survey()) {
    for (const auto& [op, entry] : state_.survey()->profile->mapping.entries) {
      op_->addItem(QString::fromStdString(op));
    }
  } else {
    setListed({}, {});
  }
  op_->setCurrentIndex(op_->findText(typed));
  op_->setEditText(typed);
}

void QueryForm::showFields() {
  const std::vector<TypedQuery::Field> wanted =
      entry() != nullptr ? fieldsFor(*entry()) : std::vector{&TypedQuery::inputs};
  for (const auto& [field, editor] : fields_) {
    form_->setRowVisible(editor, std::ranges::count(wanted, field) > 0);
  }
  form_->setRowVisible(listed_, !queries_.empty());
}

const profiling::OpEntry* QueryForm::entry() const {
  if (!state_.isDatabase()) {
    return nullptr;
  }
  const auto& entries = state_.survey()->profile->mapping.entries;
  const profiling::Query named{.op = op_->currentText().trimmed().toStdString()};
  const auto found = entries.find(named.mappedOp());
  return found != entries.end() ? &found->second : nullptr;
}

}  // namespace batchscope::widgets
