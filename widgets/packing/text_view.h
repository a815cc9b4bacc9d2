#pragma once

#include <memory>

#include "widgets/packing/text_canvas.h"

namespace batchscope::widgets {

/// Each sequence as wrapped text, with what is trained set apart from what is masked. A chat reads
/// as a conversation, with each turn beside its role. The value of its scroll bar is a slot of the
/// top line.
class TextView : public TextCanvas {
  Q_OBJECT

 public:
  explicit TextView(PackingState& state, QWidget* parent = nullptr);

 protected:
  int64_t layOut() override;
  std::vector<PlacedLine> linesInSight() const override;
  void scrollByLines(int lines) override;
  void bringIntoSight(IndexRange slots) override;
  void paintSurroundings(QPainter& painter) const override;

 private:
  bool opensSpan(const TextLine& line) const;
  bool opensTurn(const TextLine& line) const;
  int gapAbove(const TextLine& line, bool isFirst) const;
  void paintSequenceTitle(QPainter& painter, const PlacedLine& placed, bool isTop) const;
  void paintRole(QPainter& painter, const PlacedLine& placed, bool isTop) const;

  std::unique_ptr<TextLayout> layout_;
};

}  // namespace batchscope::widgets
