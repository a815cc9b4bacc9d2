#include "widgets/bev/bev_state.h"

#include <algorithm>

namespace batchscope::widgets {
namespace {

int64_t sizeOfSpace(const bev::BevView& view, Space space) {
  if (space == Space::Points) {
    return view.points.size();
  }
  return space == Space::Cells ? view.sizes().grid.cells() : view.sizes().frustum.pixels();
}

bev::Whereabouts whereaboutsOf(const bev::BevView& view, Selection selection) {
  if (selection.empty() || selection.range.end > sizeOfSpace(view, selection.space)) {
    return {};
  }
  if (selection.space == Space::Points) {
    return whereaboutsOfPoint(view, selection.range.begin);
  }
  return selection.space == Space::Cells ? bev::Whereabouts{.cell = selection.range.begin}
                                         : bev::Whereabouts{.pixels = selection.range};
}

bev::Pair mostTellingPair(const bev::BevView& view) {
  const Finding* finding = comparedFinding(view);
  return finding != nullptr ? choiceFor(view, *finding, {}).pair : bev::Pair::Output;
}

BevMarks marksOf(const bev::BevView& view, const Finding& finding) {
  constexpr int64_t mostMarks = 20000;
  BevMarks marks{finding};
  const int64_t stride = finding.offenders.size() / mostMarks + 1;
  for (int64_t number = 0; number < finding.offenders.size(); number += stride) {
    const bev::Whereabouts at = whereaboutsOf(view, finding, finding.offenders[number]);
    if (at.cell) {
      marks.cells.push_back(*at.cell);
    }
    if (at.pixels.size() == 1) {
      marks.pixels.push_back(at.pixels.begin);
    }
  }
  for (std::vector<int64_t>* numbers : {&marks.cells, &marks.pixels}) {
    std::ranges::sort(*numbers);
    numbers->erase(std::ranges::unique(*numbers).begin(), numbers->end());
  }
  return marks;
}

}  // namespace

BevState::BevState(QObject* parent) : QObject(parent) {
  connect(&selection_, &SelectionModel::changed, this, &BevState::followSelection);
}

void BevState::choose(const bev::Choice& choice) {
  const bev::Choice before = wanted_;
  want(choice);
  if (!hasResult() || (choice.sample == before.sample && choice.level == before.level)) {
    return;
  }
  const bev::Whereabouts at = whereaboutsOf(*view_, selection_.current());
  if (at.point) {
    selection_.select({});
  } else if (at.cell) {
    bev::GridPlace place = grid().placeOf(*at.cell);
    place.sample = choice.sample;
    place.z = std::max<int64_t>(choice.level, 0);
    selection_.adjust({Space::Cells, IndexRange::one(grid().cellAt(place))});
  } else if (!at.pixels.empty()) {
    const int64_t shift = (choice.sample - before.sample) * frustum().pixelsPerSample();
    selection_.adjust({Space::Pixels, {at.pixels.begin + shift, at.pixels.end + shift}});
  }
}

void BevState::want(const bev::Choice& choice) {
  const bev::Choice fitting = hasResult() ? fitted(choice, *view_) : choice;
  if (std::exchange(wanted_, fitting) != fitting) {
    Q_EMIT choiceChanged();
  }
}

void BevState::toggleCamera(int64_t camera) {
  bev::Choice choice = wanted_;
  if (choice.camerasOff.erase(camera) == 0) {
    choice.camerasOff.insert(camera);
  }
  choose(choice);
}

void BevState::setResult(std::shared_ptr<const bev::BevView> view,
                         std::shared_ptr<const bev::Pictures> pictures) {
  const std::shared_ptr<const bev::BevView> before = std::exchange(view_, std::move(view));
  pictures_ = std::move(pictures);
  if (hasResult() && view_ != before) {
    const Selection selected = selection_.current();
    const bool stillHolds =
        before && sizeOfSpace(*before, selected.space) == sizeOfSpace(*view_, selected.space);
    marks_ = {};
    focus_ = {};
    wanted_.pair = before ? wanted_.pair : mostTellingPair(*view_);
    wanted_ = fitted(wanted_, *view_);
    viewport_.setFrame(MapFrame::of(*view_));
    selection_.restart(stillHolds ? selected : Selection());
  }
  refreshFocus();
  Q_EMIT resultChanged();
  Q_EMIT focusChanged();
}

void BevState::forget() {
  wanted_ = {.page = wanted_.page};
  setResult(nullptr, nullptr);
  selection_.restart();
  viewport_.fitAll();
}

void BevState::showOffender(const Finding& finding, size_t number) {
  if (!marks_.areOf(finding)) {
    marks_ = marksOf(*view_, finding);
  }
  marks_.current = number;
  want(choiceFor(*view_, finding, wanted_));
  show(finding.offenders.empty()
           ? bev::Whereabouts()
           : whereaboutsOf(*view_, finding, finding.offenders[static_cast<int64_t>(number)]));
  if (finding.offenders.empty() && wanted_.page == bev::Page::Compare) {
    Q_EMIT worstWanted();
  }
}

void BevState::clearMarks() {
  marks_ = {};
  Q_EMIT focusChanged();
}

void BevState::show(const bev::Whereabouts& whereabouts) {
  bev::Choice choice = wanted_;
  if (choice.mapLayer == bev::MapLayer::Channel) {
    choice.channel = whereabouts.channel.value_or(choice.channel);
  }
  if (whereabouts.cell && grid().z > 1) {
    choice.level = grid().placeOf(*whereabouts.cell).z;
  }
  want(choice);
  select(whereabouts);
}

void BevState::select(const bev::Whereabouts& whereabouts) {
  if (whereabouts.point) {
    selection_.select({Space::Points, IndexRange::one(*whereabouts.point)});
  } else if (whereabouts.cell) {
    selection_.select({Space::Cells, IndexRange::one(*whereabouts.cell)});
  } else {
    selection_.select({Space::Pixels, whereabouts.pixels});
  }
  Q_EMIT focusChanged();
}

std::optional<int64_t> BevState::placeOfCell(int64_t cell) const {
  const bev::GridPlace place = grid().placeOf(cell);
  const bool isOnLevel = choice().level == bev::everyLevel || choice().level == place.z;
  return cell >= 0 && place.sample == choice().sample && isOnLevel
             ? std::optional(cell % grid().cellsPerLevel())
             : std::nullopt;
}

int64_t BevState::cellOfPlace(int64_t place) const {
  return grid().cellAt({choice().sample, std::max<int64_t>(choice().level, 0)}) + place;
}

void BevState::followSelection() {
  if (!hasResult()) {
    return;
  }
  const bev::Whereabouts at = whereaboutsOf(*view_, selection_.current());
  bev::Choice choice = wanted_;
  if (at.cell) {
    const bev::GridPlace place = grid().placeOf(*at.cell);
    choice.sample = place.sample;
    choice.level = choice.level == bev::everyLevel ? bev::everyLevel : place.z;
    viewport_.reveal(centreOf(place));
  } else if (!at.pixels.empty()) {
    choice.sample = at.pixels.begin / frustum().pixelsPerSample();
  }
  want(choice);
  refreshFocus();
  Q_EMIT focusChanged();
}

void BevState::refreshFocus() {
  const bev::Whereabouts at =
      hasResult() ? whereaboutsOf(*view_, selection_.current()) : bev::Whereabouts();
  focus_ = {.pixels = at.pixels, .points = at.point ? selection_.current().range : IndexRange()};
  if (!at.cell) {
    return;
  }
  bev::GridPlace place = grid().placeOf(*at.cell);
  const bool isColumn = wanted_.level == bev::everyLevel && !at.point;
  const IndexRange levels = isColumn ? IndexRange{0, grid().z} : IndexRange::one(place.z);
  for (place.z = levels.begin; place.z < levels.end; ++place.z) {
    focus_.cells.push_back(grid().cellAt(place));
    std::ranges::copy(view_->points.contributorsOf(focus_.cells.back()),
                      std::back_inserter(focus_.contributors));
  }
  if (choice().page != bev::Page::Compare) {
    std::erase_if(focus_.contributors, [this](const bev::Contributor& contributor) {
      return !choice().isOn(contributor.source.image % frustum().cameras);
    });
  }
}

}  // namespace batchscope::widgets
