#pragma once

#include <memory>

#include "widgets/packing/text_canvas.h"

namespace batchscope::widgets {

/// Each sequence as wrapped text, with what is trained set apart from what is masked. The value of
/// its scroll bar is a slot of the top line.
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
  void paintGutter(QPainter& painter, const PlacedLine& placed) const;

  std::unique_ptr<TextLayout> layout_;
};

}  // namespace batchscope::widgets
