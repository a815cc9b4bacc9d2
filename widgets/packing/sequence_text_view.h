#pragma once

#include <vector>

#include <QWidget>

#include "widgets/packing/packing_state.h"

namespace batchscope::widgets {

/// The selected sequence, or the first in sight, as running text. It shows only with a tokenizer.
class SequenceTextView : public QWidget {
  Q_OBJECT

 public:
  explicit SequenceTextView(PackingState& state, QWidget* parent = nullptr);

  /// What it shows, for the clipboard and for screen readers.
  QString text() const;

  QSize sizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  /// A token, several that form one character, or a folded run of spliced slots or padding.
  struct Word {
    IndexRange slots;
    QString text;
    QRect rect;
  };

  int64_t anchorSlot() const;
  Word wordAt(int64_t slot, int64_t sequenceEnd) const;
  std::vector<Word> layOut() const;

  PackingState& state_;
};

}  // namespace batchscope::widgets
