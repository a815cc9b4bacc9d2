#include "widgets/common/token_text.h"

#include <fmt/core.h>

#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

std::string tokenWithText(int64_t id, const tokenizer::Tokenizer* tokenizer) {
  if (tokenizer == nullptr || !tokenizer->pieceOf(id)) {
    return std::to_string(id);
  }
  return fmt::format("{} “{}”", id, tokenizer->display(id));
}

QString chipTextOf(int64_t id, const tokenizer::Tokenizer* tokenizer) {
  if (tokenizer == nullptr || !tokenizer->pieceOf(id)) {
    return QString::number(id);
  }
  // A space decides which token a word is, so it has to be seen.
  return shown(tokenizer->display(id)).replace(' ', QChar(0xb7));
}

void paintTokenChip(QPainter& painter, const QRect& cell, const QBrush& fill, const QColor& ink,
                    std::optional<int64_t> token, const tokenizer::Tokenizer* tokenizer) {
  if (!token) {
    paintChip(painter, cell, fill);
    return;
  }
  const int64_t id = *token;
  const QFontMetrics metrics = painter.fontMetrics();
  if (tokenizer == nullptr || !tokenizer->pieceOf(id)) {
    paintChip(painter, cell, fill, QString::number(id), ink);
    return;
  }
  paintChip(painter, cell, fill);
  if (cell.width() < 2 * metrics.height()) {
    return;
  }

  const QString text = chipTextOf(id, tokenizer);
  QRect textArea = cell.adjusted(1, 0, -1, 0);
  if (cell.height() >= 2 * metrics.height() + 2) {
    const int middle = cell.center().y() + 2;
    paintTextIfFits(painter, QRect(cell.left(), middle, cell.width(), metrics.height()),
                    QString::number(id), translucent(ink, 0.8));
    textArea =
        QRect(textArea.left(), middle - metrics.height(), textArea.width(), metrics.height());
  }
  paintTextIfFits(painter, textArea, metrics.elidedText(text, Qt::ElideRight, textArea.width() - 3),
                  ink);
}

}  // namespace batchscope::widgets
