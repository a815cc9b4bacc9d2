#pragma once

#include <QString>

class QAbstractItemModel;
class QTableView;

namespace batchscope::widgets {

/// Makes a sortable table whose rows are selected whole. It stays quick with a million rows.
QTableView* makeRowTable(QAbstractItemModel& model, const QString& name);

/// Stretches the last column, and fits the others to their content. Call it again when the columns
/// change.
void stretchLastColumn(QTableView& table);

}  // namespace batchscope::widgets
