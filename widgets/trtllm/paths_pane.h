#pragma once

#include <map>

#include <QScrollArea>

#include "engine/trtllm/resolve.h"

class QGridLayout;
class QLineEdit;

namespace batchscope::widgets {

class PathButton;

/// Shows the paths that the spec leads to, and the command that prints them.
class PathsPane : public QScrollArea {
  Q_OBJECT

 public:
  explicit PathsPane(QWidget* parent = nullptr);

  /// `command` is empty for a tree that is not on a disk.
  void showPaths(const trtllm::ResourceTree& tree, const trtllm::Resolution& resolution,
                 const QString& command);

 Q_SIGNALS:
  void fileRequested(const std::string& path);

 private:
  void addRow(const QString& title, const std::vector<std::string_view>& keys);
  void addCommandRow();

  QGridLayout* grid_;
  QLineEdit* command_;
  std::map<std::string_view, PathButton*> buttons_;
  /// The path is empty for a file that cannot be shown.
  std::map<std::string_view, std::string> files_;
};

}  // namespace batchscope::widgets
