#include "widgets/trtllm/paths_pane.h"

#include <QApplication>
#include <QClipboard>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

#include "widgets/common/axis_canvas.h"
#include "widgets/common/controls.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"
#include "widgets/trtllm/path_button.h"

namespace batchscope::widgets {
namespace {

/// Returns a path without the part that its row, or the path before it, already shows.
std::string labelOfPath(const trtllm::Resolution& resolution,
                        const trtllm::ResolvedPath& resolved) {
  for (const trtllm::Content content : trtllm::sidecars) {
    if (resolved.key == keyOf(content)) {
      return sidecarOf("…", content);
    }
  }
  if (resolved.key == "resources") {
    return resolved.path;
  }
  return trtllm::pathBelow(
      resolution.pathOf(resolved.key == "config" ? "engine" : "resources").path, resolved.path);
}

bool canBeShown(std::string_view key) {
  return key != "resources" && key != "data" && key != "engines" && key != "engine";
}

}  // namespace

PathsPane::PathsPane(QWidget* parent)
    : QScrollArea(parent), grid_(new QGridLayout), command_(new QLineEdit) {
  const int line = fontMetrics().height();
  grid_->setContentsMargins(0, line / 2, rightMarginWidth(*this), line / 3);
  grid_->setHorizontalSpacing(line / 2);
  grid_->setVerticalSpacing(1);
  grid_->setColumnMinimumWidth(0, gutterWidth(*this) - line * 2 / 3);
  grid_->setColumnStretch(1, 1);
  addRow(tr("folders"), {"resources", "data", "engines"});
  addRow(tr("prompts"), {"input"});
  addRow(tr("engine"), {"engine", "config"});
  addRow(tr("LoRA"), {"lora"});
  addRow(tr("results"), {"results"});
  addRow(tr("sidecars"), {"context_logits", "generation_logits", "log_probs", "cum_log_probs"});
  addCommandRow();
  grid_->setRowStretch(grid_->rowCount(), 1);

  auto* page = new QWidget;
  page->setLayout(grid_);
  setWidget(page);
  page->setBackgroundRole(QPalette::Base);
  setWidgetResizable(true);
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::NoFocus);
}

void PathsPane::showPaths(const trtllm::ResourceTree& tree, const trtllm::Resolution& resolution,
                          const QString& command) {
  for (const trtllm::ResolvedPath& resolved : resolution.paths) {
    const std::string place = tree.placeOnDisk(resolved.path);
    const bool isShown = canBeShown(resolved.key) && (resolved.key != "lora" || !place.empty());
    buttons_.at(resolved.key)
        ->showPath(resolved, shown(labelOfPath(resolution, resolved)),
                   QString::fromStdString(place.empty() ? resolved.path : place), isShown);
    files_[resolved.key] = isShown && resolved.exists ? resolved.path : "";
  }
  command_->setText(command);
  command_->setCursorPosition(0);
}

void PathsPane::addRow(const QString& title, const std::vector<std::string_view>& keys) {
  auto* paths = new QHBoxLayout;
  paths->setSpacing(fontMetrics().height() / 2);
  for (const std::string_view key : keys) {
    auto* button = new PathButton;
    button->setObjectName("path-" + shown(key));
    connect(button, &PathButton::clicked, this, [this, key] {
      if (const std::string path = files_[key]; !path.empty()) {
        Q_EMIT fileRequested(path);
      }
    });
    paths->addWidget(button);
    buttons_[key] = button;
  }
  paths->addStretch();
  const int row = grid_->rowCount();
  grid_->addWidget(mutedLabel(title), row, 0, Qt::AlignRight);
  grid_->addLayout(paths, row, 1);
}

void PathsPane::addCommandRow() {
  command_->setObjectName("command");
  command_->setAccessibleName(tr("Command"));
  command_->setReadOnly(true);
  command_->setFrame(false);
  command_->setFont(scaledFont(fixedFont(font()), 0.92));
  QToolButton* copy = toolButton({}, tr("Copy"), tr("Copy the command"));
  copy->setAutoRaise(true);
  connect(copy, &QToolButton::clicked, this,
          [this] { QApplication::clipboard()->setText(command_->text()); });

  auto* parts = new QHBoxLayout;
  parts->addWidget(command_, 1);
  parts->addWidget(copy);
  const int row = grid_->rowCount();
  grid_->addWidget(mutedLabel(tr("command")), row, 0, Qt::AlignRight);
  grid_->addLayout(parts, row, 1);
}

}  // namespace batchscope::widgets
