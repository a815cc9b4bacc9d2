#pragma once

#include <QWidget>

class QLabel;
class QLineEdit;

namespace batchscope::widgets {

/// A search field, and beside it how the search went. Enter and Shift+Enter step through the hits.
class SearchBar : public QWidget {
  Q_OBJECT

 public:
  explicit SearchBar(const QString& prompt, QWidget* parent = nullptr);

  QString query() const;
  void clear();
  void takeFocus();

  /// Shows a text such as "3 of 41" beside the field.
  void setStatus(const QString& status);
  QString status() const;

  bool eventFilter(QObject* watched, QEvent* event) override;

 Q_SIGNALS:
  void queryChanged();
  void stepRequested(int direction);
  void left();

 private:
  QLineEdit* edit_;
  QLabel* status_;
};

}  // namespace batchscope::widgets
