#pragma once

#include <memory>
#include <vector>

#include <QWidget>

#include "engine/trtllm/pairing.h"

class QLabel;
class QLineEdit;

namespace batchscope::widgets {

class ListTable;

/// Shows the scanned tree as a table of engines against results.
class TreePane : public QWidget {
  Q_OBJECT

 public:
  explicit TreePane(QWidget* parent = nullptr);

  /// Returns the filter field, which the page places. It narrows the table to the rows that have
  /// all its words.
  QLineEdit& filter() const { return *filter_; }

  /// `reason` is shown if there are no pairings.
  void showPairings(std::shared_ptr<const trtllm::Pairings> pairings, const QString& reason);

  /// Selects the row that this spec leads to.
  void showSpec(const trtllm::ModelSpec& spec);

 Q_SIGNALS:
  void chosen(const batchscope::trtllm::Choice& choice);

 private:
  void fillTable();
  void choose(int64_t item);

  QLineEdit* filter_;
  ListTable* table_;
  QLabel* reason_;
  QString reasonForNone_;
  std::shared_ptr<const trtllm::Pairings> pairings_;
  std::vector<const trtllm::Pairing*> shownRows_;
  trtllm::ModelSpec spec_;
};

}  // namespace batchscope::widgets
