#pragma once

#include <algorithm>

#include <QTabBar>
#include <QTabWidget>
#include <QTableView>

#include "tests/gui/driver.h"
#include "widgets/common/list_table.h"
#include "widgets/profiling/latency_plot.h"

namespace batchscope::test {

/// What a user does to the Profiling workspace, and sees in it.
class ProfilingDriver : public Driver {
 public:
  using Driver::Driver;

  widgets::LatencyPlot& plot() { return child<widgets::LatencyPlot>(); }

  QTableView& list(const QString& name) { return child<widgets::ListTable>(name).view(); }

  QString label(const QString& name) { return child<QLabel>(name).text(); }

  void openView(const QString& title) {
    QTabBar& tabs = *child<QTabWidget>("profiling-views").tabBar();
    for (int tab = 0; tab < tabs.count(); ++tab) {
      if (tabs.tabText(tab) == title) {
        click(tabs, tabs.tabRect(tab).center());
      }
    }
  }

  void type(const QString& field, const QString& text) { enter(child<QLineEdit>(field), text); }

  void clickRow(QAbstractItemView& view, const QModelIndex& index) {
    view.scrollTo(index);
    click(*view.viewport(), view.visualRect(index).center());
  }

  void clickRow(QAbstractItemView& view, int row) { clickRow(view, view.model()->index(row, 0)); }

  /// The x of what the legend names so. Empty if it has no such entry.
  std::vector<double> marked(const QString& name) {
    const auto found = std::ranges::find(plot().series(), name, &widgets::Plot::Series::name);
    return found != plot().series().end() ? found->xs : std::vector<double>();
  }

  /// Those that have data, in the order in which they are drawn.
  std::vector<widgets::Plot::Series> lines() {
    std::vector<widgets::Plot::Series> found = plot().series();
    std::erase_if(found, [](const widgets::Plot::Series& series) {
      return series.shape != widgets::Plot::Shape::Line || series.xs.empty();
    });
    return found;
  }

  /// The cells of a row, with bars between them.
  static QString rowText(const QAbstractItemView& view, int row) {
    QStringList cells;
    for (int column = 0; column < view.model()->columnCount(); ++column) {
      cells << view.model()->index(row, column).data().toString();
    }
    return cells.join('|');
  }
};

}  // namespace batchscope::test
