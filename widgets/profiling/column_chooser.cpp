#include "widgets/profiling/column_chooser.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

#include "engine/formats/text/sheet_numbers.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/column_names.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

ColumnChooser::ColumnChooser(QWidget* parent)
    : QWidget(parent),
      x_(new QComboBox),
      y_(new QComboBox),
      unit_(new QComboBox),
      moreAxes_(new QListWidget),
      groups_(new QListWidget) {
  const int line = fontMetrics().height();
  for (const std::string_view unit : profiling::unitNames) {
    unit_->addItem(shown(unit));
  }
  x_->setAccessibleName(tr("Column of the sizes"));
  y_->setAccessibleName(tr("Column of the times"));
  unit_->setAccessibleName(tr("Time unit"));
  y_->setPlaceholderText(tr("choose one; a throughput is no time"));
  moreAxes_->setAccessibleName(tr("Further axes"));
  moreAxes_->setMaximumHeight(5 * line);
  groups_->setMaximumHeight(7 * line);
  QLabel* title = plainLabel(tr("Which columns make the curves?"));
  title->setFont(scaledFont(font(), 1.15, QFont::DemiBold));
  QLabel* reason =
      mutedLabel(tr("This table is in no layout that Batchscope knows. If it belongs "
                    "to a database, open the folder that has op_mapping.yaml."));
  reason->setWordWrap(true);
  auto* draw = new QPushButton(tr("Draw"));
  draw->setObjectName("draw-columns");
  draw->setEnabled(false);
  connect(y_, &QComboBox::currentTextChanged, this, [this, draw](const QString& column) {
    draw->setEnabled(y_->currentIndex() >= 0);
    unit_->setEnabled(y_->currentData().isValid());
    unit_->setCurrentText(shown(profiling::unitInName(column.toStdString())));
  });
  connect(draw, &QPushButton::clicked, this, [this] { Q_EMIT chosen(choice()); });

  auto* box = new QWidget;
  box->setMaximumWidth(28 * line);
  auto* form = new QFormLayout(box);
  form_ = form;
  form->setSpacing(8);
  form->addRow(title);
  form->addRow(reason);
  form->addRow(tr("Sizes"), x_);
  form->addRow(tr("Further axes"), moreAxes_);
  form->addRow(tr("Times"), y_);
  form->addRow(tr("Time unit"), unit_);
  form->addRow(tr("A curve for each"), groups_);
  form->addRow(QString(), draw);
  (new QVBoxLayout(this))->addWidget(box, 0, Qt::AlignCenter);
}

void ColumnChooser::setSheet(const formats::Sheet& sheet) {
  const formats::SheetNumbers numbers(sheet, {});
  x_->clear();
  y_->clear();
  groups_->clear();
  moreAxes_->clear();
  int size = -1;
  int time = -1;
  int timeCount = 0;
  for (size_t column = 0; column < sheet.columns().size(); ++column) {
    const QString name = QString::fromStdString(sheet.columns()[column]);
    if (name.isEmpty()) {
      continue;
    }
    const bool isNumeric = sheet.rowCount() > 0 && numbers.parse(sheet.cell(0, column));
    const bool isTime = profiling::namesTime(sheet.columns()[column]);
    if (profiling::namesRate(sheet.columns()[column])) {
      continue;
    }
    size = size < 0 && isNumeric && !isTime ? x_->count() : size;
    time = time < 0 && isNumeric && isTime ? x_->count() : time;
    timeCount += isNumeric && isTime ? 1 : 0;
    x_->addItem(name);
    y_->addItem(name, name);
    (new QListWidgetItem(name, groups_))->setCheckState(isNumeric ? Qt::Unchecked : Qt::Checked);
    if (isNumeric && !isTime) {
      (new QListWidgetItem(name, moreAxes_))->setCheckState(Qt::Unchecked);
    }
  }
  x_->setCurrentIndex(std::max(size, 0));
  if (timeCount > 1) {
    time = y_->count();
    y_->addItem(tr("all %1 columns of times").arg(timeCount));
  }
  // A column is preselected as the time only if its name says that it is one.
  y_->setCurrentIndex(time);
  form_->setRowVisible(moreAxes_, moreAxes_->count() > 1);
}

Settings ColumnChooser::choice() const {
  std::vector<std::string> groups;
  for (int row = 0; row < groups_->count(); ++row) {
    const QListWidgetItem& item = *groups_->item(row);
    if (item.checkState() == Qt::Checked && row != x_->currentIndex() &&
        row != y_->currentIndex()) {
      groups.push_back(item.text().toStdString());
    }
  }
  Settings settings;
  QStringList axes{x_->currentText()};
  for (int row = 0; row < moreAxes_->count(); ++row) {
    if (const QListWidgetItem& item = *moreAxes_->item(row);
        item.checkState() == Qt::Checked && item.text() != y_->currentText()) {
      axes << item.text();
    }
  }
  axes.removeDuplicates();
  settings.setText(profiling::xOption, axes.join(',').toStdString());
  if (y_->currentData().isValid()) {
    settings.setText(profiling::yOption, y_->currentText().toStdString());
    settings.setText(profiling::unitOption, unit_->currentText().toStdString());
  }
  if (!groups.empty()) {
    settings.set(profiling::groupOption, groups);
  }
  return settings;
}

}  // namespace batchscope::widgets
