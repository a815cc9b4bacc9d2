#pragma once

#include <memory>
#include <optional>

#include "widgets/packing/answers_layout.h"
#include "widgets/packing/text_canvas.h"

namespace batchscope::widgets {

/// The answers of each preference pair, or of each group of a rollout, side by side under the
/// tokens that they share.
class AnswersView : public TextCanvas {
  Q_OBJECT

 public:
  explicit AnswersView(PackingState& state, QWidget* parent = nullptr);

  /// Returns the words of each fold and of each column's head that is in sight.
  QStringList headings() const;

  /// Returns the button that folds a set's shared tokens, or an empty one if it is out of sight.
  QRect rectOfFold(int64_t set) const;

  static QString subtitleOf(const packing::BatchView& view);

 protected:
  int64_t layOut() override;
  std::vector<PlacedLine> linesInSight() const override;
  void scrollByLines(int lines) override;
  void bringIntoSight(IndexRange slots) override;
  void paintSurroundings(QPainter& painter) const override;
  QString toolTipAt(QPoint point) const override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  AnswersLayout::Sight sight() const;
  const packing::ShownAnswer& answerAt(AnswerIndex index) const;
  std::optional<AnswerIndex> answerHolding(int64_t slot) const;
  QString nameOfAnswer(AnswerIndex index) const;
  QString headingOf(AnswerIndex index) const;
  void toggle(const AnswersLayout::Fold& fold);
  void paintFold(QPainter& painter, const AnswersLayout::Fold& fold) const;
  void paintHead(QPainter& painter, const AnswersLayout::Column& column) const;
  void paintAdvantage(QPainter& painter, const QRect& head, AnswerIndex index) const;

  std::unique_ptr<AnswersLayout> layout_;  ///< It is null unless the view has answer sets.
  UnfoldedSets unfolded_;
  std::weak_ptr<const packing::BatchView> laidOut_;
};

}  // namespace batchscope::widgets
