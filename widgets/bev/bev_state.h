#pragma once

#include <memory>
#include <vector>

#include <QObject>

#include "engine/bev/offenders.h"
#include "engine/bev/pictures.h"
#include "widgets/bev/map_viewport.h"
#include "widgets/common/axis_view.h"
#include "widgets/common/selection.h"

namespace batchscope::widgets {

/// What all views highlight because of the selection.
struct BevFocus {
  /// This is one cell, or its whole column while all levels are shown.
  std::vector<int64_t> cells;
  IndexRange pixels;  ///< This is one pixel, or all pixels of a camera.
  IndexRange points;
  /// These points feed the cells. Cameras that are off are left out, except in a comparison.
  std::vector<bev::Contributor> contributors;
};

/// The offenders of the finding that was shown last.
struct BevMarks {
  std::optional<Finding> finding;
  size_t current = 0;  ///< This is an index into the finding's offenders.
  std::vector<int64_t> cells;
  std::vector<int64_t> pixels;

  bool areOf(const Finding& other) const {
    return finding && finding->rule == other.rule && finding->tensor == other.tensor;
  }
};

/// What is drawn of the photos, the lidar and the boxes, where a dump has them.
struct SceneView {
  bool hasLayer = false;  ///< If it is set, the cameras' layer lies over their photos.
  bool hasLidar = true;
};

/// Holds what the BEV views show. Cells, pixels and points are not tokens, so it has a selection of
/// its own.
class BevState : public QObject {
  Q_OBJECT

 public:
  explicit BevState(QObject* parent = nullptr);

  /// The accessors of the view and the pictures may be called only if this is true.
  bool hasResult() const { return pictures_ != nullptr; }

  const bev::BevView& view() const { return *view_; }

  const bev::Pictures& pictures() const { return *pictures_; }

  const bev::Grid& grid() const { return view_->sizes().grid; }

  const bev::Frustum& frustum() const { return view_->sizes().frustum; }

  /// Returns the choice that is on screen.
  const bev::Choice& choice() const { return pictures_->choice; }

  /// Returns the choice that will be on screen once its pictures are made.
  const bev::Choice& wanted() const { return wanted_; }

  template <class Member, class Value>
  void choose(Member bev::Choice::* member, Value value) {
    bev::Choice choice = wanted_;
    choice.*member = value;
    choose(choice);
  }

  /// If the sample or the level changes, a selected cell or pixel moves along to the new one.
  void choose(const bev::Choice& choice);
  void toggleCamera(int64_t camera);

  void setResult(std::shared_ptr<const bev::BevView> view,
                 std::shared_ptr<const bev::Pictures> pictures);

  /// Drops the result, the selection, the zoom and all choices but the page, ready for another
  /// dump.
  void forget();

  SelectionModel& selection() { return selection_; }

  const SelectionModel& selection() const { return selection_; }

  const BevFocus& focus() const { return focus_; }

  const BevMarks& marks() const { return marks_; }

  /// Opens the view that shows a finding, and selects one of its offenders.
  void showOffender(const Finding& finding, size_t number);
  void clearMarks();

  /// Selects the point if one is given, or else the cell, or else the pixels.
  void select(const bev::Whereabouts& whereabouts);

  /// Does what `select` does, and also turns to the level and the channel that are given.
  void show(const bev::Whereabouts& whereabouts);

  /// Returns a cell's *place*, which is y * X + x. Returns nothing if the cell's sample or level is
  /// not on screen.
  std::optional<int64_t> placeOfCell(int64_t cell) const;
  int64_t cellOfPlace(int64_t place) const;

  SceneView sceneView() const { return sceneView_; }

  void setSceneView(SceneView view) {
    sceneView_ = view;
    Q_EMIT sceneViewChanged();
  }

  MapViewport& viewport() { return viewport_; }

  const MapViewport& viewport() const { return viewport_; }

  AxisView& pointAxis() { return pointAxis_; }

 Q_SIGNALS:
  void choiceChanged();
  void resultChanged();
  void focusChanged();
  void sceneViewChanged();

  /// A finding about a whole result has no offender, and is best shown where it differs most.
  void worstWanted();

 private:
  void followSelection();
  void refreshFocus();
  void want(const bev::Choice& choice);

  std::shared_ptr<const bev::BevView> view_;
  std::shared_ptr<const bev::Pictures> pictures_;
  bev::Choice wanted_;
  SelectionModel selection_;
  BevFocus focus_;
  BevMarks marks_;
  SceneView sceneView_;
  MapViewport viewport_;
  AxisView pointAxis_;
};

}  // namespace batchscope::widgets
