#include "widgets/bev/choice_bar.h"

#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {

ChoiceBar::ChoiceBar(BevState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      sample_(new QSpinBox),
      level_(new QSpinBox),
      layer_(new QComboBox),
      channel_(new QSlider(Qt::Horizontal)),
      channelNumber_(plainLabel({})),
      arrayOrder_(new QCheckBox(tr("Array order"))) {
  QHBoxLayout* row = controlRow(*this);
  setLayout(row);
  row->setContentsMargins(0, 0, 8, 0);
  row->addStretch();
  const auto add = [row](QWidget* control, const char* name, const QString& meaning) {
    control->setObjectName(name);
    control->setAccessibleName(meaning);
    control->setToolTip(meaning);
    row->addWidget(control);
  };
  add(layer_, "map-layer", tr("What the map shows"));
  add(channel_, "channel", tr("Channel"));
  row->addWidget(channelNumber_);
  add(level_, "level", tr("The z level, or all of them summed"));
  add(sample_, "sample", tr("Sample"));
  add(arrayOrder_, "array-order", tr("Draw x to the right and y down, as imshow does"));
  sample_->setPrefix(tr("sample "));
  level_->setPrefix(tr("z "));
  level_->setSpecialValueText(tr("all z"));
  layer_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  channel_->setMaximumWidth(7 * fontMetrics().height());
  channelNumber_->setMinimumWidth(fontMetrics().horizontalAdvance("000"));

  connect(sample_, &QSpinBox::valueChanged, this,
          [this](int value) { state_.choose(&bev::Choice::sample, value); });
  connect(level_, &QSpinBox::valueChanged, this,
          [this](int value) { state_.choose(&bev::Choice::level, value); });
  connect(channel_, &QSlider::valueChanged, this,
          [this](int value) { state_.choose(&bev::Choice::channel, value); });
  connect(layer_, &QComboBox::activated, this, [this] {
    state_.choose(&bev::Choice::mapLayer,
                  static_cast<bev::MapLayer>(layer_->currentData().toInt()));
  });
  connect(arrayOrder_, &QCheckBox::toggled, &state.viewport(), &MapViewport::setArrayOrder);
  connect(&state, &BevState::resultChanged, this, &ChoiceBar::showChoice);
  connect(&state, &BevState::choiceChanged, this, &ChoiceBar::showChoice);
}

void ChoiceBar::showChoice() {
  if (!state_.hasResult()) {
    return;
  }
  const bev::Choice& choice = state_.wanted();
  const bool hasMaps = choice.page == bev::Page::Map ||
                       (choice.page == bev::Page::Compare && !isGradient(choice.pair));
  const auto show = [](auto* control, int64_t least, int64_t end, int64_t value, bool matters) {
    const QSignalBlocker blocker(control);
    control->setRange(static_cast<int>(least), static_cast<int>(end - 1));
    control->setValue(static_cast<int>(value));
    control->setVisible(matters && end > 1);
  };
  const bool hasChannel = hasMaps && choice.mapLayer == bev::MapLayer::Channel;
  show(sample_, 0, state_.grid().samples, choice.sample, true);
  show(level_, bev::everyLevel, state_.grid().z, choice.level, hasMaps);
  show(channel_, 0, state_.view().sizes().channels, choice.channel, hasChannel);
  channelNumber_->setText(QString::number(choice.channel));
  channelNumber_->setVisible(hasChannel);

  layer_->clear();
  for (const bev::MapLayer layer : mapLayersOf(state_.view())) {
    if (choice.page != bev::Page::Compare || isOfOutput(layer)) {
      layer_->addItem(shown(nameOf(layer)), static_cast<int>(layer));
    }
  }
  layer_->setCurrentIndex(layer_->findData(static_cast<int>(choice.mapLayer)));
  layer_->setVisible(hasMaps && layer_->count() > 0);
  arrayOrder_->setVisible(hasMaps);
}

}  // namespace batchscope::widgets
