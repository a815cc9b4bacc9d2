#pragma once

#include <string_view>

#include <QWidget>

#include "engine/trtllm/engine_input.h"
#include "widgets/trtllm/beams_state.h"
#include "widgets/trtllm/paths_pane.h"
#include "widgets/trtllm/tree_pane.h"

class QPushButton;
class QTabWidget;

namespace batchscope::widgets {

class BeamsView;
class ViewHeading;

/// Shows the tree or the spec's paths above, and the prompts with their beams below.
class TrtllmPage : public QWidget {
  Q_OBJECT

 public:
  explicit TrtllmPage(BeamsState& state, QWidget* parent = nullptr);

  TreePane& tree() const { return *tree_; }

  PathsPane& paths() const { return *paths_; }

  /// Returns false for a name other than "tree" and "paths".
  bool showView(std::string_view name);
  void showNextView();
  void focusFilter();

  /// Sets the text that is shown while there is no resolution.
  void setPlaceholder(const QString& text);

  /// Offers the tokenizer of that name, unless it is empty.
  void offerTokenizer(const QString& name);

 Q_SIGNALS:
  void packingRequested(batchscope::trtllm::InputLayout layout);
  void tokenizerAccepted();

 private:
  QWidget* makeBeamsPart();
  QPushButton* makePackingButton(const QString& text, trtllm::InputLayout layout);
  void showResolution();

  BeamsState& state_;
  TreePane* tree_;
  PathsPane* paths_;
  QTabWidget* tabs_;
  ViewHeading* heading_;
  BeamsView* beams_;
  QPushButton* tokenizer_;
  QWidget* packingButtons_;
};

}  // namespace batchscope::widgets
