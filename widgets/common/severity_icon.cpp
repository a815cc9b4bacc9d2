#include "widgets/common/severity_icon.h"

#include "widgets/common/plain_text.h"

namespace batchscope::widgets {

QIcon severityIcon(Severity severity) {
  return QIcon(QString(":/icons/%1.svg").arg(shown(nameOf(severity))));
}

QIcon cleanIcon() {
  return QIcon(":/icons/clean.svg");
}

QIcon unjudgedIcon() {
  return QIcon(":/icons/unjudged.svg");
}

}  // namespace batchscope::widgets
