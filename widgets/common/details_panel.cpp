#include "widgets/common/details_panel.h"

#include <algorithm>

#include <QEvent>
#include <QGridLayout>
#include <QLabel>
#include <QRegularExpression>

#include "engine/core/text.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

namespace {

/// Names from a file can be long, and have no space to break at.
bool hasLongWord(std::string_view text, size_t longestWord = 20) {
  return std::ranges::any_of(splitAtAny(text, " "), [longestWord](std::string_view word) {
    return characterCount(word) > longestWord;
  });
}

/// Lets a long name wrap after each of its parts, and within a long part.
QString breakable(std::string_view text) {
  static const QRegularExpression part(R"(([._/]|[^\s._/]{16}))");
  return hasLongWord(text) ? shown(text).replace(part, "\\1\u200b") : shown(text);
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
  rebuild();
}

void DetailsPanel::setDetails(Details details) {
  details_ = std::move(details);
  rebuild();
}

void DetailsPanel::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    // The rebuild is queued, since the style is still walking over the labels that it would delete.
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

  const bool isEmpty = details_.title.empty() && details_.rows.empty();
  QLabel* title =
      isEmpty ? mutedLabel(tr("Nothing to show")) : plainLabel(breakable(details_.title));
  title->setFont(isEmpty ? font() : scaledFont(font(), 1.15, QFont::DemiBold));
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
    QLabel* label = mutedLabel(breakable(row.label));
    // A wide label would squeeze the values of all other rows.
    if (hasLongWord(row.label, 14) || hasLongWord(row.value, 18)) {
      label->setWordWrap(true);
      for (QLabel* each : {label, value}) {
        each->setMinimumWidth(1);
        grid->addWidget(each, line++, 0, 1, 2);
      }
      value->setContentsMargins(12, 0, 0, 0);
      value->setToolTip(plainToolTip(shown(row.value)));
    } else {
      grid->addWidget(label, line, 0, Qt::AlignTop);
      grid->addWidget(value, line++, 1);
    }
  }
  grid->setRowStretch(line, 1);
  setWidget(page);
}

}  // namespace batchscope::widgets
