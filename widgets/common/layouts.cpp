#include "widgets/common/layouts.h"

#include <QFormLayout>

namespace batchscope::widgets {

QSplitter* splitterOf(Qt::Orientation orientation, QWidget* first, QWidget* second,
                      const QList<int>& shares) {
  auto* splitter = new QSplitter(orientation);
  splitter->addWidget(first);
  splitter->addWidget(second);
  splitter->setSizes(shares);
  return splitter;
}

QVBoxLayout* tightColumn(QWidget* owner) {
  auto* column = new QVBoxLayout(owner);
  column->setContentsMargins({});
  column->setSpacing(0);
  return column;
}

QWidget* paneOf(QLayout* head, QWidget* body) {
  auto* pane = new QWidget;
  QVBoxLayout* column = tightColumn(pane);
  column->addLayout(head);
  column->addWidget(body, 1);
  return pane;
}

QWidget* paneOf(QWidget* head, QWidget* body) {
  auto* pane = new QWidget;
  QVBoxLayout* column = tightColumn(pane);
  column->addWidget(head);
  column->addWidget(body, 1);
  return pane;
}

void discardRows(QFormLayout& form) {
  while (form.rowCount() > 0) {
    const QFormLayout::TakeRowResult row = form.takeRow(0);
    for (const QLayoutItem* item : {row.labelItem, row.fieldItem}) {
      item->widget()->setObjectName(QString());
      item->widget()->hide();
      item->widget()->deleteLater();
      delete item;
    }
  }
}

QHBoxLayout* controlRow(const QWidget& page) {
  auto* row = new QHBoxLayout;
  row->setContentsMargins(page.fontMetrics().height(), 6, 0, 0);
  row->setSpacing(6);
  return row;
}

}  // namespace batchscope::widgets
