#pragma once

#include <QWidget>

#include "engine/chat/summary.h"

class QGridLayout;
class QLabel;

namespace batchscope::widgets {

/// The family and the policy of a batch's chats, and each role's tokens and trained share.
class RoleTable : public QWidget {
  Q_OBJECT

 public:
  explicit RoleTable(QWidget* parent = nullptr);

  void showSummary(const chat::Summary& summary);

  /// Returns a line for each role that is listed, with tabs between its cells.
  QString text() const;

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Row {
    QLabel* role;
    QLabel* tokens;
    QLabel* share;
    double trained = 0;
  };

  QLabel* family_;
  QLabel* policy_;
  std::vector<Row> rows_;  ///< They are in the order of chat::listedRoles.
};

}  // namespace batchscope::widgets
