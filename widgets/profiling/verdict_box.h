#pragma once

#include <QWidget>

class QLabel;

namespace batchscope::widgets {

/// Shows an answer in large letters, with its source beside it and its story below.
class VerdictBox : public QWidget {
  Q_OBJECT

 public:
  /// The labels are named after `name`, as in "answer-value".
  explicit VerdictBox(const QString& name, QWidget* parent = nullptr);

  void setContent(const QString& value, const QString& source, bool isSound, const QString& story);

  /// Shows a warning under the story, unless it is empty.
  void setWarning(const QString& text);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void applyColours();

  QLabel* value_;
  QLabel* source_;
  QLabel* story_;
  QLabel* warning_;
  bool isSound_ = true;
};

}  // namespace batchscope::widgets
