#include "widgets/common/dump_model.h"

#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

QString contentText(const Entry& entry) {
  constexpr size_t longestValue = 200;
  if (const Tensor* tensor = entry.tensor()) {
    return shown(tensor->typeText());
  }
  if (const Attribute* attribute = entry.attribute()) {
    return "= " + shown(attributeText(*attribute).substr(0, longestValue));
  }
  return DumpModel::tr("skipped: %1").arg(shown(entry.skipped()->reason));
}

}  // namespace

void DumpModel::setDump(std::shared_ptr<const Dump> dump) {
  beginResetModel();
  dump_ = std::move(dump);
  endResetModel();
}

int DumpModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() || !dump_ ? 0 : static_cast<int>(dump_->entries.size());
}

int DumpModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : 2;
}

QVariant DumpModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) {
    return {};
  }
  const Entry& entry = dump_->entries.at(index.row());
  const bool isName = index.column() == 0;
  switch (role) {
    case Qt::DisplayRole:
      return isName ? shown(entry.name) : contentText(entry);
    case Qt::ToolTipRole:
      return plainToolTip(shown(entry.name) + "\n" + contentText(entry));
    case Qt::ForegroundRole:
      return isName ? theme().text : theme().mutedText;
    case Qt::FontRole:
      return isName ? QVariant() : scaledFont(QFont(), 0.9);
    default:
      return {};
  }
}

}  // namespace batchscope::widgets
