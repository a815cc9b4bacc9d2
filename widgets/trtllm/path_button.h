#pragma once

#include <QAbstractButton>

#include "engine/trtllm/resolve.h"

namespace batchscope::widgets {

/// Shows a path, marked present or missing. If it is a file that is there, a click asks to see it.
class PathButton : public QAbstractButton {
  Q_OBJECT

 public:
  explicit PathButton(QWidget* parent = nullptr);

  /// `label` is as much of the path as is to be shown, and `whole` is what Copy Path gives.
  void showPath(const trtllm::ResolvedPath& resolved, const QString& label, const QString& whole,
                bool isFile);

  /// Returns "present", "missing", or "absent" for a missing path that no test of this spec needs.
  QString state() const;

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;
  bool hitButton(const QPoint& point) const override;

 private:
  QString remark() const;

  QString whole_;
  bool exists_ = false;
  bool isMissed_ = false;
  bool opens_ = false;
};

}  // namespace batchscope::widgets
