#pragma once

#include <QLabel>
#include <QStackedWidget>
#include <QTableView>

#include "widgets/bev/bev_state.h"
#include "widgets/common/sorted_table_model.h"

namespace batchscope::widgets {

class Plot;
class ViewHeading;

class ContributorsModel final : public SortedTableModel {
  Q_OBJECT

 public:
  enum Field : uint8_t { Camera, Weight, Row, Col, Bin, Point };

  explicit ContributorsModel(QObject* parent);

  void setContributors(std::vector<bev::Contributor> contributors, int64_t cameras);

  const bev::Contributor& contributorOfRow(int row) const { return contributors_[itemOfRow(row)]; }

 protected:
  double sortKeyOf(int64_t item, int column) const override;
  QString textOf(int64_t item, int column) const override;
  QVariant decorationOf(int64_t item, int column) const override;

 private:
  std::vector<bev::Contributor> contributors_;
  int64_t cameras_ = 1;
};

/// Explains the selection: the points that feed a cell, or how a pixel's weight is spread over
/// depth. From either one the user can jump to the other.
class SourcesPane : public QWidget {
  Q_OBJECT

 public:
  explicit SourcesPane(BevState& state, QWidget* parent = nullptr);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void showFocus();
  void showContributors();
  void showDepths(int64_t pixel);

  std::optional<int64_t> sourceAtDepth(double depth) const;

  BevState& state_;
  ViewHeading* heading_;
  QLabel* hint_;
  ContributorsModel* model_;
  QTableView* table_;
  Plot* depths_;
  QStackedWidget* pages_;
};

}  // namespace batchscope::widgets
