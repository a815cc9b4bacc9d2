#include "widgets/common/findings_panel.h"

#include <algorithm>

#include <QComboBox>
#include <QDockWidget>
#include <QHeaderView>
#include <QMainWindow>
#include <QPushButton>
#include <QRegularExpression>
#include <QSortFilterProxyModel>
#include <QToolButton>
#include <QTreeView>
#include <QVBoxLayout>

#include "engine/check/areas.h"
#include "engine/core/text.h"
#include "widgets/common/controls.h"
#include "widgets/common/findings_model.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/scrolled_text.h"

namespace batchscope::widgets {

namespace {

/// The engine names what a rule lacks by the flag that supplies it. This replaces each such flag
/// with the name of its field in the Settings panel.
QString withControlsForFlags(QString lack) {
  static const QRegularExpression flag("--([a-z-]+)");
  const OptionList options = storableOptions();
  for (qsizetype from = 0;;) {
    const QRegularExpressionMatch match = flag.match(lack, from);
    if (!match.hasMatch()) {
      return lack;
    }
    const auto option = std::ranges::find(options, match.captured(1).toStdString(), &Option::name);
    from = match.capturedStart() + 1;
    if (option != options.end() && !(*option)->label.empty()) {
      lack.replace(match.capturedStart(), match.capturedLength(),
                   FindingsPanel::tr("Settings ▸ %1").arg(shown((*option)->label)));
    }
  }
}

}  // namespace

class FindingsFilter : public QSortFilterProxyModel {
 public:
  FindingsFilter(FindingsModel& model, QObject* parent)
      : QSortFilterProxyModel(parent), model_(model) {
    setSourceModel(&model);
    setSortRole(FindingsModel::sortRole);
    setFilterKeyColumn(-1);
    setFilterCaseSensitivity(Qt::CaseInsensitive);
  }

  void setLeastSeverity(Severity severity) {
    leastSeverity_ = severity;
    invalidateFilter();
  }

 protected:
  bool filterAcceptsRow(int row, const QModelIndex& parent) const override {
    return model_.finding(row).severity >= leastSeverity_ &&
           QSortFilterProxyModel::filterAcceptsRow(row, parent);
  }

 private:
  FindingsModel& model_;
  Severity leastSeverity_ = Severity::Info;
};

FindingsPanel::FindingsPanel(QWidget* parent)
    : QWidget(parent),
      model_(new FindingsModel(this)),
      filter_(new FindingsFilter(*model_, this)),
      list_(new QTreeView),
      filters_(makeFilters()),
      listRow_(new QWidget),
      explanation_(new ScrolledText(tr("What the finding means"))),
      cureButton_(new QPushButton),
      uncheckedButton_(new QToolButton),
      unchecked_(new ScrolledText(tr("Rules that were not checked"))) {
  setUpList();
  auto* listParts = new QHBoxLayout(listRow_);
  listParts->setContentsMargins(6, 0, 0, 0);
  listParts->setSpacing(5);
  listParts->addWidget(list_, 1);
  listParts->addWidget(filters_, 0, Qt::AlignTop);

  auto* explanationRow = new QHBoxLayout;
  explanationRow->setContentsMargins(10, 0, 0, 0);
  explanationRow->addWidget(explanation_, 1);
  explanationRow->addWidget(cureButton_, 0, Qt::AlignTop);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 10, 4);
  layout->setSpacing(2);
  layout->addWidget(listRow_, 3);
  layout->addLayout(explanationRow, 1);
  layout->addWidget(uncheckedButton_);
  layout->addWidget(unchecked_, 3);
  layout->addStretch();

  uncheckedButton_->setObjectName("unchecked");
  uncheckedButton_->setAccessibleName(tr("Rules that were not checked"));
  uncheckedButton_->setCheckable(true);
  uncheckedButton_->setToolButtonStyle(Qt::ToolButtonTextOnly);
  unchecked_->label().setObjectName("unchecked-rules");
  unchecked_->label().setForegroundRole(QPalette::PlaceholderText);
  unchecked_->label().setContentsMargins(24, 0, 0, 0);
  connect(uncheckedButton_, &QToolButton::toggled, this, &FindingsPanel::toggleUnchecked);

  cureButton_->setObjectName("cure");
  connect(cureButton_, &QPushButton::clicked, this, [this] {
    if (const Finding* finding = findingAt(list_->currentIndex()); finding && finding->cure) {
      Q_EMIT cureRequested(Cure(*finding->cure));
    }
  });
  setFindings({}, {});
}

void FindingsPanel::setFindings(const std::vector<Finding>& findings, const QString& emptyText,
                                const std::vector<Unchecked>& unchecked) {
  emptyText_ = emptyText;
  model_->setFindings(findings);
  listRow_->setVisible(!findings.empty());
  // A lone finding needs no filter, unless one hides it.
  filters_->setVisible(findings.size() > 1 || filter_->rowCount() < model_->rowCount());
  explanation_->label().setForegroundRole(findings.empty() ? QPalette::PlaceholderText
                                                           : QPalette::WindowText);
  showUnchecked(unchecked);
  list_->setCurrentIndex(filter_->index(0, 0));
  explainCurrent();
}

void FindingsPanel::highlight(const Rule& rule, std::string_view tensor) {
  const auto matches = [&](const QModelIndex& index) {
    const Finding* finding = findingAt(index);
    return finding != nullptr && finding->rule == &rule &&
           (tensor.empty() || finding->tensor == tensor);
  };
  for (int row = 0; row < filter_->rowCount() && !matches(list_->currentIndex()); ++row) {
    if (const QModelIndex index = filter_->index(row, 0); matches(index)) {
      list_->setCurrentIndex(index);
    }
  }
}

void FindingsPanel::resizeEvent(QResizeEvent* /*event*/) {
  fitHeight();
}

void FindingsPanel::showUnchecked(const std::vector<Unchecked>& unchecked) {
  QStringList lines;
  for (const auto& [lack, rules] : byLack(unchecked)) {
    lines << tr("%1 — for lack of %2")
                 .arg(shown(listed(rules, rules.size())), withControlsForFlags(shown(lack)));
  }
  uncheckedCount_ = std::ssize(unchecked);
  unchecked_->label().setText(lines.join('\n'));
  uncheckedButton_->setToolTip(plainToolTip(lines.join('\n')));
  uncheckedButton_->setVisible(!unchecked.empty());
}

/// Grows the dock by the height of the list of unchecked rules, as far as the views can spare the
/// room. The rest of the list scrolls.
void FindingsPanel::toggleUnchecked(bool expanded) {
  auto* dock = qobject_cast<QDockWidget*>(parentWidget());
  auto* mainWindow = dock != nullptr ? qobject_cast<QMainWindow*>(dock->parentWidget()) : nullptr;
  const int heightInSight = unchecked_->height();
  fitHeight();
  if (mainWindow != nullptr) {
    const int change = expanded ? unchecked_->maximumHeight() : -heightInSight;
    mainWindow->resizeDocks({dock}, {std::max(dock->height() + change, 1)}, Qt::Vertical);
  }
}

/// Sets the heights of the parts, since a dock does not ask wrapped text how high it is.
void FindingsPanel::fitHeight() {
  const bool expanded = uncheckedButton_->isChecked() && uncheckedCount_ > 0;
  uncheckedButton_->setText(
      tr("%1 Not checked: %2").arg(expanded ? "▾" : "▸", shown(counted(uncheckedCount_, "rule"))));
  unchecked_->setVisible(expanded);

  // While the unchecked rules are shown, the other parts insist on fewer lines to make room for
  // them.
  const int line = fontMetrics().height();
  const int cureWidth = cureButton_->isHidden() ? 0 : cureButton_->sizeHint().width();
  explanation_->fitTo(width() - 2 * line - cureWidth, expanded ? 2 : 3);
  unchecked_->fitTo(width() - line, 2);

  const auto heightOfRows = [&](int rows) {
    return list_->header()->sizeHint().height() +
           rows * std::max(list_->sizeHintForRow(0), line + 6) + 2;
  };
  const int rows = std::max(model_->rowCount(), filters_->isHidden() ? 1 : 2);
  listRow_->setMinimumHeight(heightOfRows(std::min(rows, expanded ? 2 : 4)));
  listRow_->setMaximumHeight(heightOfRows(rows));

  // Without findings, the room is better spent on the views.
  const int compact = explanation_->maximumHeight() + (uncheckedCount_ > 0 ? 2 * line : line) +
                      (expanded ? unchecked_->maximumHeight() : 0);
  setMaximumHeight(model_->rowCount() == 0 ? compact : QWIDGETSIZE_MAX);
}

QWidget* FindingsPanel::makeFilters() {
  QLineEdit* text = filterField("findings-filter", tr("Filter findings"), tr("Filter"));
  text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  connect(text, &QLineEdit::textChanged, filter_, &FindingsFilter::setFilterFixedString);

  auto* severity = new QComboBox;
  severity->setAccessibleName(tr("Least severity"));
  severity->addItems({tr("All severities"), tr("Warnings up"), tr("Errors")});
  connect(severity, &QComboBox::currentIndexChanged, this,
          [this](int index) { filter_->setLeastSeverity(static_cast<Severity>(index)); });

  auto* box = new QWidget;
  auto* column = new QVBoxLayout(box);
  column->setContentsMargins({});
  column->setSpacing(5);
  column->addWidget(severity);
  column->addWidget(text);
  return box;
}

void FindingsPanel::setUpList() {
  list_->setObjectName("findings-list");
  list_->setAccessibleName(tr("Findings"));
  list_->setModel(filter_);
  list_->setMinimumHeight(1);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setRootIsDecorated(false);
  list_->setUniformRowHeights(true);
  list_->setTextElideMode(Qt::ElideRight);
  list_->setAllColumnsShowFocus(true);

  list_->header()->setSortIndicator(-1, Qt::AscendingOrder);
  list_->setSortingEnabled(true);
  list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  list_->header()->setSectionResizeMode(FindingsModel::MessageColumn, QHeaderView::Stretch);

  const auto activate = [this](const QModelIndex& index) {
    if (const Finding* finding = findingAt(index)) {
      // The finding is copied, since showing it may replace the list of findings.
      Q_EMIT findingActivated(Finding(*finding));
    }
  };
  connect(list_->header(), &QHeaderView::sectionResized, this, &FindingsPanel::explainCurrent);
  connect(list_, &QTreeView::clicked, this, activate);
  connect(list_, &QTreeView::activated, this, activate);
  connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this,
          &FindingsPanel::explainCurrent);
}

const Finding* FindingsPanel::findingAt(const QModelIndex& index) const {
  const int row = filter_->mapToSource(index).row();
  return row >= 0 && row < model_->rowCount() ? &model_->finding(row) : nullptr;
}

/// Returns the end of a message that the list has cut off, so that it can be read without a mouse.
QString FindingsPanel::restOfMessage(const Finding& finding) const {
  const QString message = shown(finding.message);
  const int room = list_->columnWidth(FindingsModel::MessageColumn) - fontMetrics().height();
  const QString inList = fontMetrics().elidedText(message, Qt::ElideRight, room);
  if (inList == message) {
    return {};
  }
  const qsizetype rest = inList.lastIndexOf(' ') + 1;
  return (rest > 0 ? "… " : "") + message.mid(rest) + ".  ";
}

void FindingsPanel::explainCurrent() {
  const Finding* finding = findingAt(list_->currentIndex());
  if (finding != nullptr) {
    explanation_->label().setText(
        restOfMessage(*finding) +
        tr("%1  Try: %2").arg(shown(finding->rule->why), shown(finding->rule->advice)));
  } else {
    explanation_->label().setText(model_->rowCount() == 0 ? emptyText_ : QString());
  }
  const std::optional<Cure> cure = finding != nullptr ? finding->cure : std::nullopt;
  cureButton_->setVisible(cure.has_value());
  cureButton_->setText(cure ? withoutMnemonic(shown(cure->label)) : QString());
  fitHeight();
}

}  // namespace batchscope::widgets
