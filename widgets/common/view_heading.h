#pragma once

#include <functional>
#include <vector>

#include <QBrush>
#include <QWidget>

namespace batchscope::widgets {

struct LegendEntry {
  QString name;
  QBrush fill;
  QString from;  ///< If it is set, `fill` is a ramp that runs from this text to `name`.
};

/// A view's title and subtitle on the left, and its legend on the right.
class ViewHeading : public QWidget {
  Q_OBJECT

 public:
  explicit ViewHeading(QWidget* parent = nullptr);

  /// `legend` is asked at each paint, so that it follows the theme.
  void setContent(QString title, QString subtitle,
                  std::function<std::vector<LegendEntry>()> legend);

  QSize sizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  /// Returns where the legend begins.
  int paintLegend(QPainter& painter, int leastLeft) const;

  QString title_;
  QString subtitle_;
  std::function<std::vector<LegendEntry>()> legend_;
};

}  // namespace batchscope::widgets
