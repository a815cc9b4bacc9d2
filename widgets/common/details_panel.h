#pragma once

#include <string>
#include <vector>

#include <QScrollArea>

namespace batchscope::widgets {

/// What is known about the selection.
struct Details {
  struct Row {
    std::string label;
    std::string value;
    bool alarming = false;
  };

  std::string title;
  std::vector<Row> rows;

  void add(std::string label, std::string value, bool alarming = false) {
    rows.push_back({std::move(label), std::move(value), alarming});
  }

  /// One line for the title and for each row, as for a tool tip or the clipboard.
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
