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

/// What is lit in all views, because of the selection.
struct BevFocus {
  std::vector<int64_t> cells;  ///< one, or while all levels are shown its whole column
  IndexRange pixels;           ///< one, or all of a camera's
  IndexRange points;
  std::vector<bev::Contributor> contributors;  ///< of the cells, from the cameras that are on
};

/// The offenders of the finding that was shown last.
struct BevMarks {
  std::optional<Finding> finding;
  size_t current = 0;  ///< among its offenders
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

/// What the BEV views show. Cells, pixels and points are no tokens, so it has a selection of its
/// own.
class BevState : public QObject {
  Q_OBJECT

 public:
  explicit BevState(QObject* parent = nullptr);

  /// Without one, nothing below it may be asked.
  bool hasResult() const { return pictures_ != nullptr; }

  const bev::BevView& view() const { return *view_; }

  const bev::Pictures& pictures() const { return *pictures_; }

  const bev::Grid& grid() const { return view_->sizes().grid; }

  const bev::Frustum& frustum() const { return view_->sizes().frustum; }

  /// What is on screen.
  const bev::Choice& choice() const { return pictures_->choice; }

  /// What will be, once its pictures are made.
  const bev::Choice& wanted() const { return wanted_; }

  template <class Member, class Value>
  void choose(Member bev::Choice::* member, Value value) {
    bev::Choice choice = wanted_;
    choice.*member = value;
    choose(choice);
  }

  /// A selected cell or pixel goes along to another sample or level.
  void choose(const bev::Choice& choice);
  void toggleCamera(int64_t camera);

  void setResult(std::shared_ptr<const bev::BevView> view,
                 std::shared_ptr<const bev::Pictures> pictures);

  /// For another dump.
  void forget();

  SelectionModel& selection() { return selection_; }

  const SelectionModel& selection() const { return selection_; }

  const BevFocus& focus() const { return focus_; }

  const BevMarks& marks() const { return marks_; }

  /// Opens the view that shows a finding, and selects one of its offenders.
  void showOffender(const Finding& finding, size_t number);
  void clearMarks();

  /// Selects the most exact thing that is given.
  void select(const bev::Whereabouts& whereabouts);

  /// Selects the most exact thing that is given, and turns to its level and channel.
  void show(const bev::Whereabouts& whereabouts);

  /// A *place* is y * X + x. Nothing for a cell of a sample or a level that is not on screen.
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
