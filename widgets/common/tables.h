#pragma once

#include <QString>

class QAbstractItemModel;
class QTableView;

namespace batchscope::widgets {

/// A sortable table whose rows are selected whole. It stays quick with a million rows.
QTableView* makeRowTable(QAbstractItemModel& model, const QString& name);

/// Its other columns fit their content. Call it again when the columns change.
void stretchLastColumn(QTableView& table);

}  // namespace batchscope::widgets
