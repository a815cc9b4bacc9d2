#pragma once

#include <string>
#include <vector>

#include <QScrollArea>

#include "engine/report/finding.h"

namespace batchscope::widgets {

/// What is known about the selection.
struct Details {
  struct Row {
    std::string label;
    std::string value;
    std::optional<Severity> alarm;
  };

  std::string title;
  std::vector<Row> rows;

  void add(std::string label, std::string value, bool alarming = false) {
    rows.push_back({std::move(label), std::move(value),
                    alarming ? std::optional(Severity::Warning) : std::nullopt});
  }

  void addAlarm(std::string label, std::string value, Severity severity = Severity::Warning) {
    rows.push_back({std::move(label), std::move(value), severity});
  }

  /// Returns a line for the title and one for each row, as for a tool tip or the clipboard.
  QString text() const;
};

class DetailsPanel : public QScrollArea {
  Q_OBJECT

 public:
  explicit DetailsPanel(QWidget* parent = nullptr);

  void setDetails(Details details);

  const Details& details() const { return details_; }

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void rebuild();

  Details details_;
};

}  // namespace batchscope::widgets
