#pragma once

#include <QLabel>
#include <QScrollArea>

namespace batchscope::widgets {

/// Wrapped plain text, which scrolls where it has too little room.
class ScrolledText : public QScrollArea {
  Q_OBJECT

 public:
  explicit ScrolledText(const QString& name, QWidget* parent = nullptr);

  QLabel& label() const { return *label_; }

  /// Sets the limits of the height for that width. It takes no more height than its text needs, and
  /// insists on no more than `lines` lines.
  void fitTo(int width, int lines);

 private:
  QLabel* label_;
};

}  // namespace batchscope::widgets
