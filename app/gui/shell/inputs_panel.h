#pragma once

#include <vector>

#include <QWidget>

#include "app/gui/document/document.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QStackedWidget;
class QTreeView;

namespace batchscope::widgets {
class DumpModel;
}

namespace batchscope::gui {

/// What the open dump holds, which of its batches is shown, and which tensor plays which role.
class InputsPanel : public QWidget {
  Q_OBJECT

 public:
  explicit InputsPanel(Document& document, QWidget* parent = nullptr);

  void setRoles(const std::vector<const intake::Role*>& roles);

  /// Shows `browser` in the place of the list of tensors. Null brings the list back.
  void setBrowser(QWidget* browser);

 Q_SIGNALS:
  /// The user has asked to see an entry of the dump.
  void entryActivated(const std::string& name);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  struct RoleBox {
    const intake::Role* role;
    QComboBox* box;
  };

  QWidget* makeBatchRow();
  void showDump();
  void fitNameColumn();
  void showNames();
  void showBatches();
  void showRoles();
  void mapRole(const intake::Role& role, const QString& source);

  Document& document_;
  QLabel* name_;
  QLabel* summary_;
  QLabel* companions_;
  QComboBox* batches_;
  QWidget* batchRow_;
  widgets::DumpModel* model_;
  QTreeView* list_;
  QStackedWidget* lists_;
  QFormLayout* roleForm_;
  std::vector<RoleBox> roleBoxes_;
};

}  // namespace batchscope::gui
