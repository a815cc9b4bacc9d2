#include "widgets/bev/camera_panels.h"

#include <algorithm>
#include <map>

#include <QMouseEvent>
#include <QPainterPath>

#include "widgets/bev/bev_details.h"
#include "widgets/bev/map_painter.h"
#include "widgets/bev/photo_painter.h"
#include "widgets/common/move.h"
#include "widgets/common/painting.h"
#include "widgets/common/pointer.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

constexpr int panelGap = 8;

/// Returns each pixel's weight as a share of the heaviest pixel's.
std::map<int64_t, double> sharesOfPixels(const std::vector<bev::Contributor>& contributors) {
  std::map<int64_t, double> shares;
  double peak = 0;
  for (const bev::Contributor& contributor : contributors) {
    peak = std::max(peak, shares[contributor.pixel] += std::abs(contributor.weight.value_or(1)));
  }
  for (auto& [pixel, weight] : shares) {
    weight = weight < peak ? weight / peak : 1;
  }
  return shares;
}

}  // namespace

CameraPanels::CameraPanels(BevState& state, Shows shows, QWidget* parent)
    : QWidget(parent), state_(state), shows_(shows) {
  setAccessibleName(tr("Camera panels"));
  setFocusPolicy(Qt::StrongFocus);
  setProperty(takesMovesProperty, true);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  connect(&state, &BevState::focusChanged, this, &CameraPanels::followFocus);
  for (const auto signal : {&BevState::resultChanged, &BevState::sceneViewChanged}) {
    connect(&state, signal, this, [this] {
      still_.clear();
      update();
    });
  }
}

QSize CameraPanels::minimumSizeHint() const {
  return QSize(10, 7) * fontMetrics().height();
}

/// The enlarged view lasts only while a pixel or a camera is selected, and it shows that camera.
void CameraPanels::followFocus() {
  const BevFocus& focus = state_.focus();
  const bool staysAlone = enlarged_ && !focus.pixels.empty() && focus.cells.empty();
  enlarged_ = staysAlone ? std::optional(focus.pixels.begin / state_.frustum().pixelsPerImage() %
                                         state_.frustum().cameras)
                         : std::nullopt;
  update();
}

/// Lays the panels out in the number of columns that makes them largest.
std::vector<CameraPanels::Panel> CameraPanels::panels() const {
  if (!state_.hasResult()) {
    return {};
  }
  const bev::Frustum& frustum = state_.frustum();
  const int line = fontMetrics().height();
  const bool isOne = enlarged_ && *enlarged_ < frustum.cameras;
  const int count = isOne ? 1 : static_cast<int>(std::min<int64_t>(frustum.cameras, 1024));
  const QRect area = rect().adjusted(panelGap, 2, 0, -line - 2);
  const QSize pixels(static_cast<int>(frustum.columns), static_cast<int>(frustum.rows));
  int columns = 1;
  QSize size(1, 1);
  for (int tried = 1; tried <= count; ++tried) {
    const int rows = (count + tried - 1) / tried;
    const QSize fitting =
        pixels.scaled(area.width() / tried - panelGap, area.height() / rows - line - panelGap,
                      Qt::KeepAspectRatio);
    if (fitting.width() > size.width()) {
      columns = tried;
      size = fitting.expandedTo({1, 1});
    }
  }
  std::vector<Panel> made;
  for (int place = 0; place < count; ++place) {
    const int64_t camera = isOne ? enlarged_.value_or(0) : place;
    const QRect title(area.left() + place % columns * (area.width() / columns),
                      area.top() + place / columns * (size.height() + line + panelGap),
                      area.width() / columns - panelGap, line + 2);
    made.push_back({camera,
                    (state_.choice().sample * frustum.cameras + camera) * frustum.pixelsPerImage(),
                    title, QRect(title.bottomLeft() + QPoint(0, 1), size)});
  }
  return made;
}

std::optional<CameraPanels::Panel> CameraPanels::panelAt(QPoint point) const {
  for (const Panel& panel : panels()) {
    if (panel.title.contains(point) || panel.picture.contains(point)) {
      return panel;
    }
  }
  return std::nullopt;
}

int64_t CameraPanels::pixelAt(const Panel& panel, QPoint point) const {
  const bev::Frustum& frustum = state_.frustum();
  const QPoint within = point - panel.picture.topLeft();
  const auto indexOf = [](int at, int length, int64_t count) {
    return (2 * at + 1) * count / (int64_t{2} * length);
  };
  return panel.firstPixel +
         indexOf(within.y(), panel.picture.height(), frustum.rows) * frustum.columns +
         indexOf(within.x(), panel.picture.width(), frustum.columns);
}

QRectF CameraPanels::rectOfPixel(const Panel& panel, int64_t pixel) const {
  const bev::Frustum& frustum = state_.frustum();
  const bev::GridPlace place = frustum.pixelGrid().placeOf(pixel);
  const QSizeF size(panel.picture.width() / static_cast<double>(frustum.columns),
                    panel.picture.height() / static_cast<double>(frustum.rows));
  return {panel.picture.topLeft() + QPointF(static_cast<double>(place.x) * size.width(),
                                            static_cast<double>(place.y) * size.height()),
          size};
}

QPoint CameraPanels::pointOfPixel(int64_t pixel) const {
  for (const Panel& panel : panels()) {
    if (IndexRange{0, state_.frustum().pixelsPerImage()}.contains(pixel - panel.firstPixel)) {
      return (rectOfPixel(panel, pixel).center() - QPointF(0.5, 0.5)).toPoint();
    }
  }
  return {};
}

QPoint CameraPanels::pointOfSwitch(int64_t camera) const {
  return panels().at(camera).switchRect().center();
}

void CameraPanels::paintEvent(QPaintEvent* /*event*/) {
  const ColouredLayer colours =
      state_.hasResult() ? ColouredLayer::ofPixels(state_, shows_) : ColouredLayer();
  if (colours.layer == nullptr) {
    return;
  }
  QPainter painter(this);
  painter.setFont(scaledFont(font(), 0.92));
  if (std::exchange(enlargedInStill_, enlarged_) != enlarged_) {
    still_.clear();
  }
  still_.draw(painter, *this, [&](QPainter& cached) { paintStill(cached, colours); });
  const std::map<int64_t, double> shares = sharesOfPixels(state_.focus().contributors);
  for (const Panel& panel : panels()) {
    paintLitPixels(painter, panel, shares);
  }
  paintFocusEdge(painter, *this);
}

bool CameraPanels::showsPhotos() const {
  return shows_ == Shows::Own && !state_.pictures().scene->photos.empty();
}

void CameraPanels::paintStill(QPainter& painter, const ColouredLayer& colours) const {
  painter.fillRect(rect(), theme().canvas);
  QRect all;
  for (const Panel& panel : panels()) {
    paintTitle(painter, panel);
    paintPicture(painter, panel, colours);
    all |= panel.picture;
  }
  const int line = fontMetrics().height();
  const int keyWidth = std::min(12 * line, width() - 2 * panelGap);
  const QRect key(std::max(all.right() - keyWidth, panelGap), all.bottom() + 5, keyWidth, line);
  if (!showsPhotos() || state_.sceneView().hasLayer) {
    colours.paintKey(painter, key);
  } else if (state_.sceneView().hasLidar && !state_.pictures().scene->seen.empty()) {
    const ColourScale scale = scaleOfLidarDepths(state_.view());
    const bev::Layer depths{.most = scale.high, .usual = scale.high};
    ColouredLayer{.layer = &depths, .scale = scale, .unit = tr(" m")}.paintKey(painter, key);
  }
}

void CameraPanels::paintTitle(QPainter& painter, const Panel& panel) const {
  const bool isOn = shows_ != Shows::Own || state_.choice().isOn(panel.camera);
  const QRectF box = panel.switchRect();
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(cameraColour(panel.camera).darker(theme().dark ? 100 : 125), 1));
  painter.setBrush(isOn ? cameraColour(panel.camera) : theme().canvas);
  painter.drawRoundedRect(box.translated(0.5, 0.5), 2, 2);
  if (isOn && shows_ == Shows::Own) {
    const auto at = [&box](double x, double y) {
      return box.topLeft() + QPointF(x, y) * box.width();
    };
    painter.setPen(QPen(Qt::black, 1.4));
    painter.drawPolyline(QPolygonF({at(0.26, 0.56), at(0.46, 0.76), at(0.82, 0.3)}));
  }
  painter.restore();
  const QRect text = panel.title.adjusted(panel.title.height(), -1, 0, -1);
  painter.setPen(isOn ? theme().text : theme().mutedText);
  painter.drawText(text, Qt::AlignVCenter,
                   painter.fontMetrics().elidedText(cameraName(state_, panel.camera),
                                                    Qt::ElideRight, text.width()));
}

void CameraPanels::paintPicture(QPainter& painter, const Panel& panel,
                                const ColouredLayer& colours) const {
  const bev::Frustum& frustum = state_.frustum();
  QImage image(static_cast<int>(frustum.columns), static_cast<int>(frustum.rows),
               QImage::Format_RGB32);
  int64_t place = panel.camera * frustum.pixelsPerImage();
  for (int row = 0; row < image.height(); ++row) {
    for (int column = 0; column < image.width(); ++column) {
      image.setPixel(column, row, colours.colourOf(colours.layer->values[place++]));
    }
  }
  if (showsPhotos()) {
    paintPhoto(painter, panel.picture, *state_.pictures().scene, panel.camera);
    painter.setOpacity(state_.sceneView().hasLayer ? 0.6 : 0);
  }
  painter.drawImage(panel.picture, image);
  painter.setOpacity(1);
  if (showsPhotos() && state_.sceneView().hasLidar) {
    paintProjections(painter, panel.picture, state_, panel.camera);
  }
  if (shows_ == Shows::Own && !state_.choice().isOn(panel.camera)) {
    painter.fillRect(panel.picture, translucent(theme().canvas, 0.75));
  }
  paintOutline(painter, panel.picture.adjusted(-1, -1, 1, 1), theme().border, 1);
}

/// While a cell is selected the picture is dimmed, and its pixels shine by their weight.
void CameraPanels::paintLitPixels(QPainter& painter, const Panel& panel,
                                  const std::map<int64_t, double>& shares) const {
  const IndexRange own{panel.firstPixel, panel.firstPixel + state_.frustum().pixelsPerImage()};
  const BevFocus& focus = state_.focus();
  if (const std::optional<Finding>& finding = state_.marks().finding;
      finding && shows_ == Shows::Own) {
    for (const int64_t pixel : state_.marks().pixels) {
      if (own.contains(pixel)) {
        painter.fillRect(rectOfPixel(panel, pixel), theme().fillOf(finding->severity));
      }
    }
  }
  if (!shares.empty()) {
    painter.fillRect(panel.picture, QColor(0, 0, 0, 120));
  }
  for (auto lit = shares.lower_bound(own.begin); lit != shares.lower_bound(own.end); ++lit) {
    painter.fillRect(rectOfPixel(panel, lit->first),
                     translucent(Qt::white, 0.3 + 0.7 * lit->second));
  }
  if (!focus.pixels.empty() && own.contains(focus.pixels.begin)) {
    QPainterPath outline;
    outline.addRect(focus.pixels.size() == 1
                        ? rectOfPixel(panel, focus.pixels.begin).adjusted(-2, -2, 2, 2)
                        : QRectF(panel.picture));
    strokeWithHalo(painter, outline,
                   focus.pixels.size() == 1 ? QColor(Qt::white) : cameraColour(panel.camera), 2);
  }
}

bool CameraPanels::event(QEvent* event) {
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
    still_.clear();
  }
  const auto tipAt = [this](QPoint point) {
    const std::optional<Panel> panel = panelAt(point);
    if (!panel) {
      return QString();
    }
    return panel->picture.contains(point) ? detailsOfPixel(state_, pixelAt(*panel, point)).text()
                                          : tr("The box switches this camera on and off.\nA double "
                                               "click on its picture enlarges it.");
  };
  return answerToolTip(*this, *event, tipAt) || QWidget::event(event);
}

void CameraPanels::mousePressEvent(QMouseEvent* event) {
  const std::optional<Panel> panel = panelAt(event->pos());
  if (!panel || event->button() != Qt::LeftButton) {
    return;
  }
  if (panel->picture.contains(event->pos())) {
    state_.selection().select({Space::Pixels, IndexRange::one(pixelAt(*panel, event->pos()))});
  } else if (shows_ == Shows::Own &&
             event->pos().x() < panel->title.left() + panel->title.height()) {
    state_.toggleCamera(panel->camera);
  } else {
    state_.selection().select(
        {Space::Pixels,
         {panel->firstPixel, panel->firstPixel + state_.frustum().pixelsPerImage()}});
  }
}

void CameraPanels::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const std::optional<Panel> panel = panelAt(event->pos());
      panel && panel->picture.contains(event->pos())) {
    enlarged_ = enlarged_ == panel->camera ? std::nullopt : std::optional(panel->camera);
    update();
  } else {
    mousePressEvent(event);
  }
}

}  // namespace batchscope::widgets
