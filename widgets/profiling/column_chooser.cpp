#include "widgets/profiling/column_chooser.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QRegularExpression>

#include "engine/formats/text/sheet_numbers.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/time_units.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

ColumnChooser::ColumnChooser(QWidget* parent)
    : QWidget(parent),
      x_(new QComboBox),
      y_(new QComboBox),
      unit_(new QComboBox),
      groups_(new QListWidget) {
  const int line = fontMetrics().height();
  for (const std::string_view unit : profiling::unitNames) {
    unit_->addItem(shown(unit));
  }
  x_->setAccessibleName(tr("Column of the sizes"));
  y_->setAccessibleName(tr("Column of the times"));
  unit_->setAccessibleName(tr("Time unit"));
  groups_->setMaximumHeight(7 * line);
  QLabel* title = plainLabel(tr("Which columns make the curves?"));
  title->setFont(scaledFont(font(), 1.15, QFont::DemiBold));
  QLabel* reason =
      mutedLabel(tr("This table is neither aiconfigurator's nor Vidur's. If it belongs "
                    "to a database, open the folder that has op_mapping.yaml."));
  reason->setWordWrap(true);
  auto* draw = new QPushButton(tr("Draw"));
  draw->setObjectName("draw-columns");
  connect(y_, &QComboBox::currentTextChanged, this, [this](const QString& column) {
    unit_->setCurrentText(shown(profiling::unitInName(column.toStdString())));
  });
  connect(draw, &QPushButton::clicked, this, [this] { Q_EMIT chosen(choice()); });

  auto* box = new QWidget;
  box->setMaximumWidth(28 * line);
  auto* form = new QFormLayout(box);
  form->setSpacing(8);
  form->addRow(title);
  form->addRow(reason);
  form->addRow(tr("Sizes"), x_);
  form->addRow(tr("Times"), y_);
  form->addRow(tr("Time unit"), unit_);
  form->addRow(tr("A curve for each"), groups_);
  form->addRow(QString(), draw);
  (new QVBoxLayout(this))->addWidget(box, 0, Qt::AlignCenter);
}

void ColumnChooser::setSheet(const formats::Sheet& sheet) {
  static const QRegularExpression namesTime("time|latency|duration|(^|[^a-z])[nmu]s\\)?$",
                                            QRegularExpression::CaseInsensitiveOption);
  const formats::SheetNumbers numbers(sheet, {});
  x_->clear();
  y_->clear();
  groups_->clear();
  int size = -1;
  int time = -1;
  for (size_t column = 0; column < sheet.columns().size(); ++column) {
    const QString name = QString::fromStdString(sheet.columns()[column]);
    if (name.isEmpty()) {
      continue;
    }
    const bool isNumeric = sheet.rowCount() > 0 && numbers.parse(sheet.cell(0, column));
    int& guess = name.contains(namesTime) ? time : size;
    guess = guess < 0 && isNumeric ? x_->count() : guess;
    x_->addItem(name);
    y_->addItem(name);
    (new QListWidgetItem(name, groups_))->setCheckState(isNumeric ? Qt::Unchecked : Qt::Checked);
  }
  x_->setCurrentIndex(std::max(size, 0));
  y_->setCurrentIndex(time >= 0 ? time : y_->count() - 1);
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
  if (x_->count() > 0) {
    settings.setText(profiling::xOption, x_->currentText().toStdString());
    settings.setText(profiling::yOption, y_->currentText().toStdString());
    settings.setText(profiling::unitOption, unit_->currentText().toStdString());
  }
  if (!groups.empty()) {
    settings.set(profiling::groupOption, groups);
  }
  return settings;
}

}  // namespace batchscope::widgets
