#include "widgets/common/findings_panel.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSortFilterProxyModel>
#include <QStackedLayout>
#include <QToolButton>
#include <QTreeView>
#include <QVBoxLayout>

#include "engine/core/text.h"
#include "widgets/common/findings_model.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {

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
      explanation_(plainLabel({})),
      cureButton_(new QPushButton),
      emptyLabel_(mutedLabel({})),
      uncheckedButton_(new QToolButton),
      uncheckedLabel_(mutedLabel({})),
      pages_(new QStackedLayout) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 4);
  layout->setSpacing(0);
  layout->addLayout(pages_, 1);
  layout->addWidget(uncheckedButton_);
  layout->addWidget(uncheckedLabel_);
  uncheckedButton_->setObjectName("unchecked");
  uncheckedButton_->setCheckable(true);
  uncheckedButton_->setToolButtonStyle(Qt::ToolButtonTextOnly);
  uncheckedLabel_->setObjectName("unchecked-rules");
  uncheckedLabel_->setWordWrap(true);
  uncheckedLabel_->setContentsMargins(24, 0, 10, 2);
  connect(uncheckedButton_, &QToolButton::toggled, this, &FindingsPanel::fitHeight);

  emptyLabel_->setContentsMargins(10, 0, 10, 2);
  emptyLabel_->setAlignment(Qt::AlignTop);
  emptyLabel_->setWordWrap(true);
  pages_->addWidget(emptyLabel_);
  pages_->addWidget(makeListPage());
  setUpList();

  cureButton_->setObjectName("cure");
  connect(cureButton_, &QPushButton::clicked, this, [this] {
    if (const Finding* finding = findingAt(list_->currentIndex()); finding && finding->cure) {
      Q_EMIT cureRequested(Cure(*finding->cure));
    }
  });
}

void FindingsPanel::setFindings(const std::vector<Finding>& findings, const QString& emptyText,
                                const std::vector<Unchecked>& unchecked) {
  model_->setFindings(findings);
  emptyLabel_->setText(emptyText);
  pages_->setCurrentIndex(findings.empty() ? 0 : 1);
  const int rowsInSight = std::clamp(model_->rowCount(), 2, 4);
  list_->setMinimumHeight(list_->header()->sizeHint().height() +
                          rowsInSight * std::max(list_->sizeHintForRow(0), 1) + 2);
  list_->setCurrentIndex(filter_->index(0, 0));
  explainCurrent();
  showUnchecked(unchecked);
  fitHeight();
}

void FindingsPanel::showUnchecked(const std::vector<Unchecked>& unchecked) {
  QStringList lines;
  for (const auto& [lack, rules] : byLack(unchecked)) {
    lines << tr("%1 — for lack of %2").arg(shown(listed(rules, rules.size())), shown(lack));
  }
  uncheckedLabel_->setText(lines.join('\n'));
  uncheckedButton_->setProperty("rules", shown(counted(std::ssize(unchecked), "rule")));
  uncheckedButton_->setToolTip(plainToolTip(uncheckedLabel_->text()));
  uncheckedButton_->setVisible(!unchecked.empty());
}

void FindingsPanel::fitHeight() {
  const bool expanded = uncheckedButton_->isChecked() && !uncheckedButton_->isHidden();
  uncheckedButton_->setText(
      tr("%1 Not checked: %2")
          .arg(expanded ? "▾" : "▸", uncheckedButton_->property("rules").toString()));
  uncheckedLabel_->setVisible(expanded);

  // Without findings, the room is better spent on the views.
  const bool empty = model_->rowCount() == 0;
  pages_->widget(1)->setSizePolicy(QSizePolicy::Preferred,
                                   empty ? QSizePolicy::Ignored : QSizePolicy::Preferred);
  const int line = fontMetrics().height();
  const int compact = uncheckedButton_->isHidden() ? 2 * line : 3 * line;
  setMaximumHeight(empty ? compact + (expanded ? uncheckedLabel_->heightForWidth(width()) : 0)
                         : QWIDGETSIZE_MAX);
}

void FindingsPanel::highlight(const Rule& rule, std::string_view tensor) {
  const auto matches = [&](const Finding& finding) {
    return finding.rule == &rule && (tensor.empty() || finding.tensor == tensor);
  };
  if (const Finding* current = findingAt(list_->currentIndex());
      current != nullptr && matches(*current)) {
    return;
  }
  for (int row = model_->rowCount() - 1; row >= 0; --row) {
    if (matches(model_->finding(row))) {
      list_->setCurrentIndex(filter_->mapFromSource(model_->index(row, 0)));
    }
  }
}

QWidget* FindingsPanel::makeListPage() {
  auto* text = new QLineEdit;
  text->setPlaceholderText(tr("Filter"));
  text->setAccessibleName(tr("Filter findings"));
  text->setClearButtonEnabled(true);
  text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  connect(text, &QLineEdit::textChanged, filter_, &FindingsFilter::setFilterFixedString);

  auto* severity = new QComboBox;
  severity->setAccessibleName(tr("Least severity"));
  severity->addItems({tr("All severities"), tr("Warnings up"), tr("Errors")});
  connect(severity, &QComboBox::currentIndexChanged, this,
          [this](int index) { filter_->setLeastSeverity(static_cast<Severity>(index)); });

  explanation_->setWordWrap(true);
  explanation_->setAlignment(Qt::AlignTop);
  explanation_->setTextInteractionFlags(Qt::TextSelectableByMouse);

  auto* explanationRow = new QHBoxLayout;
  explanationRow->setContentsMargins(4, 0, 0, 0);
  explanationRow->addWidget(explanation_, 1);
  explanationRow->addWidget(cureButton_, 0, Qt::AlignTop);

  auto* page = new QWidget;
  auto* grid = new QGridLayout(page);
  grid->setContentsMargins(6, 0, 10, 2);
  grid->setSpacing(5);
  grid->addWidget(list_, 0, 0, 3, 1);
  grid->addWidget(severity, 0, 1);
  grid->addWidget(text, 1, 1);
  grid->addLayout(explanationRow, 3, 0, 1, 2);
  grid->setColumnStretch(0, 1);
  grid->setRowStretch(2, 1);
  return page;
}

void FindingsPanel::setUpList() {
  list_->setObjectName("findings-list");
  list_->setAccessibleName(tr("Findings"));
  list_->setModel(filter_);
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
      Q_EMIT findingActivated(*finding);
    }
  };
  connect(list_->header(), &QHeaderView::sectionResized, this, &FindingsPanel::explainCurrent);
  connect(list_, &QTreeView::clicked, this, activate);
  connect(list_, &QTreeView::activated, this, activate);
  connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this,
          &FindingsPanel::explainCurrent);
}

const Finding* FindingsPanel::findingAt(const QModelIndex& index) const {
  return index.isValid() ? &model_->finding(filter_->mapToSource(index).row()) : nullptr;
}

void FindingsPanel::explainCurrent() {
  const Finding* finding = findingAt(list_->currentIndex());
  QString text;
  if (finding != nullptr) {
    // What the list has no room for must be readable without a mouse.
    const QString seen = shown(finding->message);
    if (fontMetrics().horizontalAdvance(seen) + 10 >
        list_->columnWidth(FindingsModel::MessageColumn)) {
      text = seen + ".\n";
    }
    text += tr("%1  Try: %2").arg(shown(finding->rule->why), shown(finding->rule->advice));
  }
  explanation_->setText(text);
  // A dock does not ask its wrapped text how high it is.
  explanation_->setMinimumHeight(0);
  explanation_->setMinimumHeight(
      std::clamp(explanation_->heightForWidth(width() * 4 / 5), 0, 5 * fontMetrics().height()));
  const std::optional<Cure> cure = finding != nullptr ? finding->cure : std::nullopt;
  cureButton_->setVisible(cure.has_value());
  cureButton_->setText(cure ? shown(cure->label) : QString());
}

}  // namespace batchscope::widgets
