#include "widgets/positions/patches_view.h"

#include <algorithm>

#include <QHBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QScopedValueRollback>
#include <QSlider>
#include <QTableView>

#include "engine/positions/walk.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"
#include "widgets/positions/patch_picture.h"
#include "widgets/positions/positions_details.h"

namespace batchscope::widgets {

void PatchesModel::setFrame(std::shared_ptr<const positions::PositionsView> view, IndexRange tokens,
                            int64_t width) {
  if (view != view_ || tokens != tokens_) {
    beginResetModel();
    view_ = std::move(view);
    tokens_ = tokens;
    width_ = std::clamp<int64_t>(width, 1, std::max<int64_t>(tokens.size(), 1));
    endResetModel();
  }
}

QModelIndex PatchesModel::indexOf(int64_t token) const {
  const int64_t place = token - tokens_.begin;
  return tokens_.contains(token)
             ? index(static_cast<int>(place / width_), static_cast<int>(place % width_))
             : QModelIndex();
}

int PatchesModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(divideRoundingUp(tokens_.size(), width_));
}

int PatchesModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() || tokens_.empty() ? 0 : static_cast<int>(width_);
}

QVariant PatchesModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid() || !tokens_.contains(tokenAt(index))) {
    return {};
  }
  const int64_t token = tokenAt(index);
  const bool differs = view_->differsAt(token);
  switch (role) {
    case Qt::DisplayRole:
      return patchIdsText(*view_, token);
    case Qt::BackgroundRole:
      return mixed(differs ? theme().error
                           : colourOf(view_->prompt.segments[view_->prompt.segmentAt(token)]),
                   theme().canvas, 0.3);
    case Qt::TextAlignmentRole:
      return static_cast<int>(Qt::AlignCenter);
    case Qt::ToolTipRole:
      return plainToolTip(detailsOf(*view_, nullptr, IndexRange::one(token)).text());
    default:
      return {};
  }
}

QVariant PatchesModel::headerData(int section, Qt::Orientation /*orientation*/, int role) const {
  return role == Qt::DisplayRole ? QVariant(section) : QVariant();
}

PatchesView::PatchesView(PositionsState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      model_(new PatchesModel(this)),
      caption_(mutedLabel({})),
      frameLabel_(mutedLabel({})),
      slider_(new QSlider(Qt::Horizontal)),
      table_(new QTableView),
      picture_(new PatchPicture(state)) {
  QLabel* title = plainLabel(tr("Patches"));
  title->setFont(scaledFont(font(), 1, QFont::DemiBold));
  caption_->setMinimumWidth(1);
  slider_->setObjectName("frame");
  slider_->setAccessibleName(tr("Frame"));
  slider_->setMaximumWidth(8 * fontMetrics().height());
  slider_->setPageStep(1);
  table_->setObjectName("patches");
  table_->setAccessibleName(tr("Patches, as t, h and w"));
  table_->setModel(model_);
  table_->setFont(scaledFont(font(), 0.88));
  table_->setFrameShape(QFrame::NoFrame);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setTabKeyNavigation(false);
  table_->setWordWrap(false);
  table_->setCornerButtonEnabled(false);

  auto* head = new QHBoxLayout;
  head->setContentsMargins(fontMetrics().height() / 2, 6, fontMetrics().height(), 4);
  head->setSpacing(8);
  head->addWidget(title);
  head->addWidget(caption_, 1);
  head->addWidget(frameLabel_);
  head->addWidget(slider_, 1);
  QVBoxLayout* layout = tightColumn(this);
  layout->addLayout(head);
  layout->addWidget(table_, 1);
  layout->addWidget(picture_, 1);
  picture_->hide();

  connect(&state, &PositionsState::viewChanged, this, &PatchesView::refresh);
  connect(&state.selection(), &SelectionModel::changed, this, &PatchesView::refresh);
  connect(&state.pictures(), &PictureStore::changed, this, &PatchesView::refresh);
  connect(model_, &PatchesModel::modelReset, this, &PatchesView::fitCells);
  connect(slider_, &QSlider::valueChanged, this, &PatchesView::chooseFrame);
  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this](const QItemSelection& chosen) {
            const int64_t token = chosen.isEmpty() ? -1 : model_->tokenAt(chosen.indexes().front());
            if (!following_ && model_->tokens().contains(token)) {
              state_.select(IndexRange::one(token));
            }
          });
}

void PatchesView::refresh() {
  const QScopedValueRollback guard(following_, true);
  const std::optional<int64_t> current =
      state_.view() ? state_.currentVisionSegment() : std::nullopt;
  frames_.clear();
  bool hasPicture = false;
  if (!current) {
    model_->setFrame(nullptr, {}, 1);
    caption_->setText(tr("this sequence is all text"));
  } else {
    const positions::Segment& segment = state_.prompt().segments[*current];
    const IndexRange selected = state_.selectedTokens();
    const int64_t token = segment.tokens.contains(selected.begin) && !selected.empty()
                              ? selected.begin
                              : segment.tokens.begin;
    listFrames(*current);
    const auto frame = std::ranges::upper_bound(frames_, token, {}, &IndexRange::begin) - 1;
    model_->setFrame(state_.view(), *frame, segment.hasShape() ? segment.shape[2] : frame->size());
    table_->setCurrentIndex(selected.size() == 1 ? model_->indexOf(selected.begin) : QModelIndex());
    slider_->setMaximum(static_cast<int>(frames_.size()) - 1);
    slider_->setValue(static_cast<int>(frame - frames_.begin()));
    caption_->setText(tr("t,h,w of %1").arg(shown(captionOf(segment))));
    frameLabel_->setText(tr("frame %1").arg(slider_->value()));
    hasPicture = showPicture(segment, slider_->value());
  }
  table_->setVisible(!hasPicture);
  picture_->setVisible(hasPicture);
  slider_->setVisible(frames_.size() > 1);
  frameLabel_->setVisible(frames_.size() > 1);
}

bool PatchesView::showPicture(const positions::Segment& segment, int64_t frame) {
  std::optional<PictureKey> key = state_.pictureOf(segment);
  if (!key || !segment.hasShape()) {
    return false;
  }
  const pixels::Picture& picture = state_.pictures().gallery().pictures[key->place];
  if (!segment.frame) {
    key->frame =
        std::min(frame * picture.frameCount() / segment.shape[0], picture.frameCount() - 1);
  }
  key->isLarge = true;
  state_.pictures().ask(*key);
  // The last frame stays until the next one is there, so that a drag does not flicker.
  if (const QImage image = state_.pictures().image(*key);
      !image.isNull() || picture.kind != pixels::PictureKind::Video) {
    picture_->setPicture(image, QSize(static_cast<int>(picture.layout.width),
                                      static_cast<int>(picture.layout.height)));
  }
  picture_->setTokens(model_->tokens(), segment.shape[1], segment.shape[2]);
  return true;
}

/// The frames are the steps of one segment or, on a model that splits videos, the segments of one
/// grid.
void PatchesView::listFrames(int64_t segment) {
  const std::vector<positions::Segment>& all = state_.prompt().segments;
  const positions::Segment& own = all[segment];
  if (own.frame) {
    for (const positions::Segment& each : all) {
      if (each.frame && each.gridIndex == own.gridIndex) {
        frames_.push_back(each.tokens);
      }
    }
    return;
  }
  const int64_t size =
      own.hasShape()
          ? std::min(positions::productOf({1, own.shape[1], own.shape[2]}), own.tokens.size())
          : own.tokens.size();
  for (int64_t first = own.tokens.begin; first < own.tokens.end; first += size) {
    frames_.push_back(IndexRange{first, first + size}.clippedTo(own.tokens));
  }
}

/// Cells are sized for the last patch, which has the largest ids unless the batch is faulty.
void PatchesView::fitCells() {
  const QString longest = model_->indexOf(model_->tokens().end - 1).data().toString() + "*";
  table_->horizontalHeader()->setDefaultSectionSize(
      table_->fontMetrics().horizontalAdvance(longest) + 8);
  table_->verticalHeader()->setMinimumSectionSize(1);
  table_->verticalHeader()->setDefaultSectionSize(table_->fontMetrics().height() + 6);
}

/// Moves the selection to the same patch of the chosen frame.
void PatchesView::chooseFrame(int frame) {
  if (following_ || frame >= std::ssize(frames_)) {
    return;
  }
  const IndexRange selected = state_.selectedTokens();
  const int64_t place =
      model_->tokens().contains(selected.begin) ? selected.begin - model_->tokens().begin : 0;
  state_.select(IndexRange::one(std::min(frames_[frame].begin + place, frames_[frame].end - 1)));
}

}  // namespace batchscope::widgets
