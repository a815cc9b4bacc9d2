#pragma once

#include <memory>

#include <QAbstractScrollArea>

#include "widgets/trtllm/beams_layout.h"

namespace batchscope::widgets {

/// Shows each prompt with its beams under it.
class BeamsView : public QAbstractScrollArea {
  Q_OBJECT

 public:
  explicit BeamsView(BeamsState& state, QWidget* parent = nullptr);

  /// Sets the text that is shown while there are no prompts.
  void setPlaceholder(const QString& text);

  /// Returns a token's rectangle in the viewport, which is empty if no such token is drawn.
  QRect rectOf(TokenPlace place) const;

 protected:
  bool viewportEvent(QEvent* event) override;
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  QRect chipArea() const;
  std::optional<TokenPlace> placeAt(QPoint point) const;
  void layOut(bool keepsPlace);
  void wrap();
  void revealSelection();

  BeamsState& state_;
  std::unique_ptr<BeamsLayout> layout_;
  QString placeholder_;
};

}  // namespace batchscope::widgets
