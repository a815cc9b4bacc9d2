#include "widgets/common/details_panel.h"

#include <algorithm>

#include <QEvent>
#include <QGridLayout>
#include <QLabel>

#include "engine/core/text.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

namespace {

/// Names from a file can be long, and have no space to break at.
bool needsOwnLines(const Details::Row& row) {
  constexpr size_t longestWord = 20;
  const auto hasLongWord = [](std::string_view text) {
    return std::ranges::any_of(splitAtAny(text, " "), [](std::string_view word) {
      return characterCount(word) > longestWord;
    });
  };
  return hasLongWord(row.label) || hasLongWord(row.value);
}

}  // namespace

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
  title->setMinimumWidth(1);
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
    QLabel* label = mutedLabel(shown(row.label));
    if (needsOwnLines(row)) {
      // A dotted path may break after a dot.
      label->setText(label->text().replace(".", ".\u200b"));
      label->setWordWrap(true);
      for (QLabel* each : {label, value}) {
        each->setMinimumWidth(1);
        grid->addWidget(each, line++, 0, 1, 2);
      }
      value->setContentsMargins(12, 0, 0, 0);
    } else {
      grid->addWidget(label, line, 0, Qt::AlignTop);
      grid->addWidget(value, line++, 1);
    }
  }
  grid->setRowStretch(line, 1);
  setWidget(page);
}

}  // namespace batchscope::widgets
