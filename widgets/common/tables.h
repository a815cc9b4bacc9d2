#pragma once

#include <QString>

class QAbstractItemModel;
class QTableView;

namespace batchscope::widgets {

/// A sortable table whose rows are selected whole. It stays quick with a million rows.
QTableView* makeRowTable(QAbstractItemModel& model, const QString& name);

}  // namespace batchscope::widgets
