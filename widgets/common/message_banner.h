#pragma once

#include <QWidget>

#include "engine/report/finding.h"

class QLabel;

namespace batchscope::widgets {

/// A message above the views, in place of a dialog. It is hidden while there is none.
class MessageBanner : public QWidget {
  Q_OBJECT

 public:
  explicit MessageBanner(QWidget* parent = nullptr);

  void showMessage(Severity severity, const QString& text);
  void clear();

  /// Returns the message, or an empty text while the banner is hidden.
  QString text() const;

  Severity severity() const { return severity_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QLabel* icon_;
  QLabel* text_;
  Severity severity_ = Severity::Info;
};

}  // namespace batchscope::widgets
