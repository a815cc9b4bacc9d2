#pragma once

#include <QComboBox>

namespace batchscope::widgets {

/// A drop-down that is only as wide as its current item. Where room is short, it elides that.
class FittedComboBox : public QComboBox {
  Q_OBJECT

 public:
  explicit FittedComboBox(QWidget* parent = nullptr);

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;
  void showPopup() override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QSize sizeFor(int textWidth) const;
};

}  // namespace batchscope::widgets
