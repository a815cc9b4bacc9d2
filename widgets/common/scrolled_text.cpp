#include "widgets/common/scrolled_text.h"

#include <algorithm>

#include <QScrollBar>

#include "widgets/common/plain_text.h"

namespace batchscope::widgets {

ScrolledText::ScrolledText(const QString& name, QWidget* parent)
    : QScrollArea(parent), label_(plainLabel({})) {
  label_->setWordWrap(true);
  label_->setAlignment(Qt::AlignTop);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label_->setMinimumWidth(1);
  setAccessibleName(name);
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setWidgetResizable(true);
  setWidget(label_);
}

void ScrolledText::fitTo(int width, int lines) {
  const int line = fontMetrics().lineSpacing();
  const int textWidth = std::max(line, width - verticalScrollBar()->sizeHint().width());
  const int needed = std::max(line, label_->heightForWidth(textWidth));
  setMinimumHeight(std::min(needed, lines * (line + 1)));
  setMaximumHeight(needed);
}

}  // namespace batchscope::widgets
