#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <QWidget>

#include "widgets/common/axis_view.h"
#include "widgets/common/move.h"
#include "widgets/tensors/cell_range.h"
#include "widgets/tensors/heat_picture.h"

namespace batchscope::widgets {

/// Shows a table in colour, from all of it down to single values. Where cells share a pixel it
/// shows the most unusual of them. Those summaries come from kernels, so it asks for them and draws
/// what it has until they arrive.
class HeatMapView : public QWidget {
  Q_OBJECT

 public:
  using CellText = std::function<QString(int64_t row, int64_t column)>;

  explicit HeatMapView(CellText toolTipOf, QWidget* parent = nullptr);

  /// The zoom and the selection stay if the shape does.
  void setTable(std::shared_ptr<const tensors::Table> table);

  bool hasValues() const { return table_ && table_->statistics().count > 0; }

  /// Sets the text that is shown while there are no values.
  void setPlaceholder(const QString& text);

  void setColourScale(const ColourScale& scale);

  /// Takes the answer to blocksWanted.
  void setBlocks(tensors::BlockMap blocks);

  const CellRange& selection() const { return selection_; }

  void select(CellRange cells);

  /// Selects a cell, and zooms until values can be read.
  void goTo(int64_t row, int64_t column);
  void perform(Move move);

  bool isGliding() const { return rows_.isGliding() || columns_.isGliding(); }

  QRect rectOfCells(CellRange cells) const;

 Q_SIGNALS:
  void blocksWanted(const batchscope::tensors::BlockGrid& grid);
  void selectionChanged();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  AxisScale rowScale() const;
  AxisScale columnScale() const;
  QRect mapRect() const;
  CellRange cellAt(QPoint point) const;
  QSizeF readableCell() const;
  bool readsCellsDirectly() const;

  void zoom(QPointF about, double factor);
  void step(int64_t rowStep, int64_t columnStep);
  void askForBlocks();
  void recolour();
  void paintRulers(QPainter& painter) const;
  void paintValues(QPainter& painter) const;
  void paintOddities(QPainter& painter, const HeatPicture& picture) const;

  CellText toolTipOf_;
  QString placeholder_;
  std::shared_ptr<const tensors::Table> table_;
  ColourScale scale_;
  AxisView rows_;
  AxisView columns_;
  tensors::BlockGrid wanted_;
  /// This map covered the most cells, and fills in while panning.
  tensors::BlockMap widest_;
  tensors::BlockMap latest_;
  HeatPicture widestPicture_;
  HeatPicture latestPicture_;
  CellRange selection_;
  CellRange dragAnchor_;
  QPointF lastPointer_;
};

}  // namespace batchscope::widgets
