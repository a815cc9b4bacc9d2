#include "widgets/chat/tokenizer_offer.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>

#include "widgets/common/axis_canvas.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

TokenizerOffer::TokenizerOffer(QWidget* parent)
    : QWidget(parent), text_(plainLabel({})), models_(new QComboBox) {
  text_->setWordWrap(true);
  models_->setObjectName("cached-tokenizers");
  models_->setAccessibleName(tr("Tokenizers in the local cache"));
  models_->setPlaceholderText(tr("Choose from the local cache"));
  models_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  models_->setMinimumContentsLength(static_cast<int>(models_->placeholderText().size()) - 6);
  connect(models_, &QComboBox::activated, this,
          [this] { Q_EMIT chosen(models_->currentData().toByteArray().toStdString()); });

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(rightMarginWidth(*this), 4, rightMarginWidth(*this), 4);
  row->addWidget(text_, 1);
  row->addWidget(models_);
  setModels({});
}

void TokenizerOffer::setModels(const std::vector<std::string>& models) {
  models_->clear();
  for (const std::string& model : models) {
    models_->addItem(shown(model), QByteArray::fromStdString(model));
  }
  models_->setCurrentIndex(-1);
  models_->setVisible(!models.empty());
  const QString gain =
      tr("This looks like a chat. Its tokenizer would show the turns, and who is trained.");
  text_->setText(models.empty() ? tr("%1 Drop the model's folder here.").arg(gain) : gain);
}

void TokenizerOffer::paintEvent(QPaintEvent* /*event*/) {
  QPainter(this).fillRect(rect(), mixed(theme().accent, theme().canvas, 0.1));
}

}  // namespace batchscope::widgets
