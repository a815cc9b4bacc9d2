#include "widgets/trtllm/trtllm_page.h"

#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTabBar>
#include <QTabWidget>

#include "widgets/common/controls.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/trtllm/beams_painter.h"
#include "widgets/trtllm/beams_view.h"

namespace batchscope::widgets {

TrtllmPage::TrtllmPage(BeamsState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      tree_(new TreePane),
      paths_(new PathsPane),
      tabs_(new QTabWidget),
      heading_(new ViewHeading),
      beams_(new BeamsView(state)),
      tokenizer_(new QPushButton),
      packingButtons_(new QWidget) {
  const int line = fontMetrics().height();
  auto* corner = new QWidget;
  auto* cornerRow = new QHBoxLayout(corner);
  cornerRow->setContentsMargins(0, 0, line, 3);
  cornerRow->addWidget(&tree_->filter());
  tree_->filter().setMinimumWidth(12 * line);
  tabs_->setObjectName("trtllm-views");
  tabs_->tabBar()->setAccessibleName(tr("Views"));
  tabs_->addTab(tree_, tr("Tree"));
  tabs_->addTab(paths_, tr("Paths"));
  tabs_->setCornerWidget(corner);

  QSplitter* splitter = splitterOf(Qt::Vertical, tabs_, makeBeamsPart(), {3400, 6600});
  paths_->setMinimumHeight(paths_->widget()->sizeHint().height());
  tightColumn(this)->addWidget(splitter);
  setFocusProxy(beams_);

  connect(tabs_, &QTabWidget::currentChanged, this,
          [this] { tree_->filter().setVisible(tabs_->currentWidget() == tree_); });
  connect(&state, &BeamsState::resolutionChanged, this, &TrtllmPage::showResolution);
  connect(tokenizer_, &QPushButton::clicked, this, &TrtllmPage::tokenizerAccepted);
  offerTokenizer({});
  showResolution();
}

bool TrtllmPage::showView(std::string_view name) {
  const bool isKnown = name == "tree" || name == "paths";
  if (isKnown) {
    tabs_->setCurrentIndex(name == "tree" ? 0 : 1);
  }
  return isKnown;
}

void TrtllmPage::showNextView() {
  tabs_->setCurrentIndex(1 - tabs_->currentIndex());
}

void TrtllmPage::focusFilter() {
  tabs_->setCurrentWidget(tree_);
  startTypingIn(tree_->filter());
}

void TrtllmPage::setPlaceholder(const QString& text) {
  beams_->setPlaceholder(text);
}

void TrtllmPage::offerTokenizer(const QString& name) {
  tokenizer_->setToolTip(plainToolTip(name));
  tokenizer_->setVisible(!name.isEmpty());
}

QWidget* TrtllmPage::makeBeamsPart() {
  tokenizer_->setObjectName("use-tokenizer");
  tokenizer_->setText(tr("Use its tokenizer"));
  auto* buttons = new QHBoxLayout(packingButtons_);
  buttons->setContentsMargins({});
  buttons->addWidget(mutedLabel(tr("In Packing:")));
  buttons->addWidget(makePackingButton(tr("Packed"), trtllm::InputLayout::Packed));
  buttons->addWidget(makePackingButton(tr("Padded"), trtllm::InputLayout::Padded));

  auto* head = new QHBoxLayout;
  head->setContentsMargins(0, 4, fontMetrics().height(), 0);
  head->setSpacing(6);
  head->addWidget(heading_, 1);
  head->addWidget(tokenizer_);
  head->addWidget(packingButtons_);

  return paneOf(head, beams_);
}

QPushButton* TrtllmPage::makePackingButton(const QString& text, trtllm::InputLayout layout) {
  auto* button = new QPushButton(text);
  button->setObjectName("show-" + text.toLower());
  button->setAccessibleName(tr("Show the prompts %1 in Packing").arg(text.toLower()));
  button->setToolTip(
      layout == trtllm::InputLayout::Packed
          ? tr("See the prompts end to end, as an engine with packed input is fed them")
          : tr("See the prompts in rows, as an engine without packed input is fed them"));
  connect(button, &QPushButton::clicked, this, [this, layout] { Q_EMIT packingRequested(layout); });
  return button;
}

void TrtllmPage::showResolution() {
  const trtllm::Resolution* resolution = state_.resolution().get();
  packingButtons_->setEnabled(resolution != nullptr && resolution->hasUsablePrompts());
  paths_->widget()->setVisible(resolution != nullptr);
  if (resolution == nullptr) {
    heading_->setContent(tr("Beams"), {}, {});
    return;
  }
  QString subtitle =
      state_.tokenizer() != nullptr ? QString() : tr("drop a tokenizer.json here to read them");
  if (state_.promptCount() == 0) {
    subtitle.clear();
    const QString reason =
        resolution->prompts ? tr("the file holds none") : shown(resolution->whyNoPrompts());
    beams_->setPlaceholder(tr("There are no prompts, since %1.").arg(reason));
  } else if (!resolution->results) {
    subtitle = tr("no beams, since %1").arg(shown(resolution->whyNoBeams()));
  }
  heading_->setContent(resolution->results ? tr("Beams") : tr("Prompts"), subtitle, [this] {
    return state_.results() != nullptr ? BeamsPainter::legendOf(state_)
                                       : std::vector<LegendEntry>();
  });
}

}  // namespace batchscope::widgets
