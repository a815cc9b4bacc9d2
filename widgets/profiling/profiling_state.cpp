#include "widgets/profiling/profiling_state.h"

#include <algorithm>

#include "widgets/common/plain_text.h"
#include "widgets/profiling/curve_labels.h"
#include "widgets/profiling/first_sight.h"

namespace batchscope::widgets {

using profiling::Method;

ProfilingState::ProfilingState(QObject* parent) : QObject(parent) {
  connect(&axes_, &LatencyAxes::changed, this, &ProfilingState::plotChanged);
}

void ProfilingState::setSurvey(std::shared_ptr<const profiling::Survey> survey, bool keepsPlace) {
  ProfilePlace place;
  if (survey && keepsPlace && hasTable()) {
    place = samePlace(place_, table(), *survey);
    if (survey->tables.empty() || survey->tables[place.table].table->xName != table().xName) {
      axes_.forgetZoom();
    }
  } else {
    place = survey ? openingPlace(*survey) : ProfilePlace();
    showsThroughput_ = false;
    methods_.reset();
    axes_.forgetChoices();
  }
  // The views may still read the old tables while they are told to let go of them.
  estimates_.dropResults(survey && keepsPlace);
  place_ = std::move(place);
  survey_ = std::move(survey);
  comparison_.reset();
  explanation_.reset();
  shownPart_.reset();
  gap_.reset();
  takeUpTable();
  history_ = {place_};
  placeInHistory_ = 0;
  chooseDrawnSets();
  Q_EMIT surveyChanged();
  Q_EMIT tableChanged();
  Q_EMIT comparisonChanged();
  Q_EMIT curvesChanged();
  Q_EMIT rowChanged();
  Q_EMIT explanationChanged();
  Q_EMIT plotChanged();
}

void ProfilingState::setComparison(std::shared_ptr<const profiling::Comparison> comparison) {
  comparison_ = std::move(comparison);
  chooseDrawnSets();
  Q_EMIT comparisonChanged();
  Q_EMIT plotChanged();
}

void ProfilingState::setTraces(profiling::Traces traces) {
  traces_ = std::move(traces);
  Q_EMIT plotChanged();
}

void ProfilingState::setExplanation(std::optional<profiling::Explanation> explanation) {
  explanation_ = std::move(explanation);
  shownPart_.reset();
  Q_EMIT explanationChanged();
  int64_t part = 0;
  if (explanation_) {
    const std::span<const profiling::Answer> all = explanation_->answer.lookUps();
    const auto hasRows = [](const profiling::Answer& each) { return !each.sources.empty(); };
    part = (std::ranges::find_if(all, hasRows) - all.begin()) % std::ssize(all);
  }
  showLookUp(part);
}

void ProfilingState::showLookUp(int64_t part) {
  shownPart_.reset();
  ProfilePlace place = place_;
  if (explanation_ && view_ == ProfilingView::Query) {
    const profiling::Answer& answer = explanation_->answer.lookUps()[part];
    const std::optional<int64_t> table =
        survey_->tableNamed(answer.set ? answer.tableOfSet : answer.kernel);
    if (table && !answer.sources.empty()) {
      shownPart_ = part;
      const profiling::RowPlace& source = survey_->tables[*table].rows[answer.sources.front().row];
      place = {*table, source.isOnCurve() ? std::vector{source.curve} : std::vector<int64_t>()};
      place.row = answer.set ? std::nullopt : std::optional(answer.sources.front().row);
      if (!stretch().holds(answer.x)) {
        axes_.forgetZoom();
      }
    }
  }
  moveTo(place);
}

const profiling::Answer* ProfilingState::shownLookUp() const {
  return explanation_ && shownPart_ && view_ == ProfilingView::Query
             ? &explanation_->answer.lookUps()[*shownPart_]
             : nullptr;
}

const profiling::TablePair* ProfilingState::tablePair() const {
  return comparison_ && hasTable() ? &comparison_->tables[place_.table] : nullptr;
}

const profiling::ShelfEntry* ProfilingState::openEntry() const {
  if (!hasTable()) {
    return nullptr;
  }
  const std::vector<profiling::ShelfEntry>& shelf = survey()->profile->shelf;
  const auto open = std::ranges::find(shelf, table().file, &profiling::ShelfEntry::path);
  return open != shelf.end() ? &*open : nullptr;
}

QString ProfilingState::sourceName(bool ofOther) const {
  const std::string& own = survey_->profile->source;
  const std::string& other = comparison_ ? comparison_->other->source : own;
  const std::vector<profiling::ShelfEntry>& shelf = survey_->profile->shelf;
  const auto otherEntry = std::ranges::find(shelf, other, &profiling::ShelfEntry::path);
  if (const profiling::ShelfEntry* open = openEntry();
      open != nullptr && otherEntry != shelf.end()) {
    return ofOther ? facetsThatDiffer(*otherEntry, *open) : facetsThatDiffer(*open, *otherEntry);
  }
  return tellingEndOf(ofOther ? other : own, ofOther ? own : other);
}

std::optional<int64_t> ProfilingState::focusCurve() const {
  if (place_.row && tableSurvey().rows[*place_.row].isOnCurve()) {
    return tableSurvey().rows[*place_.row].curve;
  }
  return drawnCurves_.empty() ? std::nullopt : std::optional(drawnCurves_.front());
}

void ProfilingState::chooseCurves(int64_t table, std::vector<int64_t> curves) {
  if (table != place_.table || curves != place_.curves) {
    shownPart_.reset();
    moveTo({table, std::move(curves)});
  }
}

void ProfilingState::chooseTable(int64_t table) {
  chooseCurves(table, openingPlaceIn(*survey_, table).curves);
}

void ProfilingState::selectRow(int64_t table, int64_t row) {
  const profiling::RowPlace& at = survey_->tables[table].rows[row];
  ProfilePlace place{table, table == place_.table ? place_.curves : std::vector<int64_t>(), row};
  if (at.isOnCurve() &&
      (table != place_.table || std::ranges::count(drawnCurves_, at.curve) == 0)) {
    place.curves = {at.curve};
  }
  if (table != place_.table || place.curves != place_.curves) {
    shownPart_.reset();
  }
  if (at.isOnCurve()) {
    axes_.reveal(at.sample.x);
  }
  moveTo(std::move(place));
}

void ProfilingState::clearRow() {
  moveTo({place_.table, place_.curves});
}

void ProfilingState::walkHistory(int steps) {
  if (const int64_t next = placeInHistory_ + steps; next >= 0 && next < std::ssize(history_)) {
    placeInHistory_ = next;
    shownPart_.reset();
    announceMoveFrom(std::exchange(place_, history_[next]));
  }
}

void ProfilingState::moveTo(ProfilePlace place) {
  if (place != place_) {
    history_.resize(++placeInHistory_);
    history_.push_back(place);
  }
  announceMoveFrom(std::exchange(place_, std::move(place)));
}

void ProfilingState::announceMoveFrom(const ProfilePlace& earlier) {
  const bool isOtherTable = place_.table != earlier.table;
  if (isOtherTable) {
    takeUpTable();
    estimates_.setView(std::nullopt);
  }
  chooseDrawnSets();
  if (isOtherTable) {
    axes_.forgetZoom();
    Q_EMIT tableChanged();
  }
  if (isOtherTable || place_.curves != earlier.curves) {
    gap_.reset();
    Q_EMIT curvesChanged();
  }
  if (place_ != earlier) {
    Q_EMIT rowChanged();
  }
  Q_EMIT plotChanged();
}

void ProfilingState::takeUpTable() {
  const Qt::Orientations suiting = hasTable() ? axesSuitingLogarithm(table()) : Qt::Orientations();
  axes_.suggestLogarithmic(showsThroughput_ ? suiting & Qt::Horizontal : suiting);
  throughput_ = hasTable() && !table().curves.empty()
                    ? std::optional(profiling::Throughput(table()))
                    : std::nullopt;
}

void ProfilingState::setShowsThroughput(bool shows) {
  showsThroughput_ = shows;
  takeUpTable();
  Q_EMIT plotChanged();
}

double ProfilingState::heightOf(int64_t curve, double x, double microseconds) const {
  return throughput() != nullptr ? throughput()->along(table().curves[curve], x, microseconds)
                                 : microseconds;
}

void ProfilingState::setFilter(CurveFilter filter, bool hidesAll) {
  const bool isOther = filter != filter_;
  filter_ = std::move(filter);
  isFilteredOut_ = hidesAll;
  if (hidesAll && hasTable()) {
    chooseCurves(place_.table, {});
  }
  if (isOther) {
    Q_EMIT filterChanged();
  }
}

void ProfilingState::chooseDrawnSets() {
  drawn_ = hasTable() ? setsToDraw(*survey_, comparison_.get(), place_.table, place_.curves)
                      : std::vector<DrawnSet>();
  drawnCurves_.clear();
  for (const DrawnSet& each : drawn_) {
    if (each.kind == DrawnSet::Kind::Curve) {
      drawnCurves_.push_back(each.curve);
    }
  }
  // A query's candidates may come from several curves, or be scaled.
  const profiling::Answer* answer = shownLookUp();
  if (answer != nullptr && answer->set &&
      (drawn_.empty() || drawn_.front().set->points != answer->set->points)) {
    drawn_.push_back({answer->set, DrawnSet::Kind::Candidates});
  }
  axes_.setContent(drawn_,
                   answer != nullptr && answer->set ? std::optional(answer->x) : std::nullopt);
}

std::vector<Method> ProfilingState::methods() const {
  std::vector<Method> methods = methods_.value_or(std::vector{Method::Auto});
  if (gap_) {
    methods.resize(profiling::contenderCount);
    std::ranges::generate(methods, [next = 0]() mutable { return static_cast<Method>(next++); });
  }
  const bool needsLookUpMethod = shownLookUp() != nullptr || (!methods_ && !gap_);
  if (needsLookUpMethod && std::ranges::count(methods, lookUpMethod()) == 0) {
    methods.insert(methods.begin(), lookUpMethod());
  }
  return methods;
}

void ProfilingState::setMethods(std::vector<Method> methods) {
  methods_ = std::move(methods);
  gap_.reset();
  Q_EMIT plotChanged();
}

Method ProfilingState::lookUpMethod() const {
  return hasTable() ? methodFor(table(), lookUpSettings_) : Method::Auto;
}

void ProfilingState::setLookUpSettings(const Settings& settings) {
  const Method earlier = lookUpMethod();
  lookUpSettings_ = settings;
  if (lookUpMethod() != earlier) {
    methods_.reset();
    Q_EMIT plotChanged();
  }
}

void ProfilingState::setView(ProfilingView view) {
  if (std::exchange(view_, view) != view) {
    gap_.reset();
    chooseDrawnSets();
    Q_EMIT viewChanged();
    Q_EMIT plotChanged();
  }
}

void ProfilingState::markGap(const profiling::Gap& gap) {
  gap_ = gap;
  axes_.frame(table().curves[gap.curve].set.points, gap.left - 2, gap.left + 3);
}

profiling::TraceRequest ProfilingState::wantedTraces() const {
  const Stretch inSight = stretch();
  profiling::TraceRequest request{{}, methods(), inSight.from, inSight.to, inSight.isLogarithmic};
  std::ranges::transform(drawn_, std::back_inserter(request.sets), &DrawnSet::set);
  return request;
}

}  // namespace batchscope::widgets
