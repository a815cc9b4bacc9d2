#include "widgets/common/details_panel.h"

#include <QEvent>
#include <QGridLayout>
#include <QLabel>

#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

QString Details::text() const {
  QString lines = shown(title);
  for (const Row& row : rows) {
    lines += "\n" + shown(row.label) + ": " + shown(row.value);
  }
  return lines;
}

DetailsPanel::DetailsPanel(QWidget* parent) : QScrollArea(parent) {
  setAccessibleName(tr("Details"));
  setFrameShape(QFrame::NoFrame);
  setWidgetResizable(true);
}

void DetailsPanel::setDetails(Details details) {
  details_ = std::move(details);
  rebuild();
}

void DetailsPanel::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    // Later, since the style is still walking over the labels that this would delete.
    QMetaObject::invokeMethod(this, &DetailsPanel::rebuild, Qt::QueuedConnection);
  }
  QScrollArea::changeEvent(event);
}

void DetailsPanel::rebuild() {
  auto* page = new QWidget;
  auto* grid = new QGridLayout(page);
  grid->setContentsMargins(10, 2, 10, 8);
  grid->setHorizontalSpacing(12);
  grid->setVerticalSpacing(5);
  grid->setColumnStretch(1, 1);

  QLabel* title = plainLabel(shown(details_.title));
  title->setFont(scaledFont(font(), 1.15, QFont::DemiBold));
  title->setWordWrap(true);
  grid->addWidget(title, 0, 0, 1, 2);

  int line = 1;
  for (const Details::Row& row : details_.rows) {
    QLabel* value = plainLabel(shown(row.value));
    value->setWordWrap(true);
    value->setAlignment(Qt::AlignTop);
    value->setTextInteractionFlags(Qt::TextSelectableByMouse);
    if (row.alarm) {
      value->setStyleSheet("color: " + theme().textOf(*row.alarm).name());
    }
    grid->addWidget(mutedLabel(shown(row.label)), line, 0, Qt::AlignTop);
    grid->addWidget(value, line++, 1);
  }
  grid->setRowStretch(line, 1);
  setWidget(page);
}

}  // namespace batchscope::widgets
