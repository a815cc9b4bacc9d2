#pragma once

#include <vector>

#include <QWidget>

#include "engine/report/finding.h"

class QPushButton;

class QToolButton;
class QTreeView;

namespace batchscope::widgets {

class FindingsFilter;
class FindingsModel;
class ScrolledText;

/// The findings, one row for each rule, with what the current one means and how to cure it.
class FindingsPanel : public QWidget {
  Q_OBJECT

 public:
  explicit FindingsPanel(QWidget* parent = nullptr);

  /// `emptyText` is shown in the place of an empty list, so that a batch that was not checked does
  /// not pass for clean.
  void setFindings(const std::vector<Finding>& findings, const QString& emptyText,
                   const std::vector<Unchecked>& unchecked = {});

  /// Makes a rule's row the current one, without activating it. If `tensor` is not empty, only a
  /// finding on that tensor matches.
  void highlight(const Rule& rule, std::string_view tensor);

 Q_SIGNALS:
  void findingActivated(const batchscope::Finding& finding);
  void cureRequested(const batchscope::Cure& cure);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QWidget* makeFilters();
  void setUpList();
  void showUnchecked(const std::vector<Unchecked>& unchecked);
  void toggleUnchecked(bool expanded);
  void fitHeight();
  const Finding* findingAt(const QModelIndex& index) const;
  QString restOfMessage(const Finding& finding) const;
  void explainCurrent();

  FindingsModel* model_;
  FindingsFilter* filter_;
  QTreeView* list_;
  QWidget* filters_;
  QWidget* listRow_;
  ScrolledText* explanation_;
  QPushButton* cureButton_;
  QToolButton* uncheckedButton_;
  ScrolledText* unchecked_;
  QString emptyText_;
  int64_t uncheckedCount_ = 0;
};

}  // namespace batchscope::widgets
