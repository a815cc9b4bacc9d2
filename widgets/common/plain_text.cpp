#include "widgets/common/plain_text.h"

#include <QFileInfo>
#include <QLabel>
#include <QTextDocument>

#include "engine/core/text.h"

namespace batchscope::widgets {

QString shown(std::string_view text) {
  return QString::fromStdString(printable(text));
}

QString plainToolTip(const QString& text) {
  return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

QString withoutMnemonic(QString text) {
  return text.replace("&", "&&");
}

QString tellingEndOf(const std::string& path, const std::string& otherPath) {
  const QString own = QFileInfo(shown(path)).absoluteFilePath();
  const QString other = QFileInfo(shown(otherPath)).absoluteFilePath();
  qsizetype parts = 1;
  while (own != other && own.section('/', -parts) == other.section('/', -parts)) {
    ++parts;
  }
  return own.section('/', -parts);
}

QLabel* plainLabel(const QString& text, QWidget* parent) {
  auto* label = new QLabel(parent);
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  return label;
}

QLabel* mutedLabel(const QString& text, QWidget* parent) {
  QLabel* label = plainLabel(text, parent);
  label->setProperty("muted", true);
  return label;
}

QLabel* placeholderLabel(const QString& text) {
  QLabel* label = mutedLabel(text);
  label->setAlignment(Qt::AlignCenter);
  label->setWordWrap(true);
  return label;
}

}  // namespace batchscope::widgets
