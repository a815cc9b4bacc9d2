#include "widgets/dataset/dataset_state.h"

#include <fmt/format.h>

#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/dataset/dataset.h"

namespace batchscope::widgets {
namespace {

/// Translates marks into the bits of a later profile, which may have assigned them in another
/// order.
uint64_t marksIn(const scan::RowProfile& later, const scan::RowProfile& earlier, uint64_t marks) {
  uint64_t moved = 0;
  for (const FindingKey& key : earlier.keyOfBit) {
    moved |= (marks & earlier.bitOf(key)) != 0 ? later.bitOf(key) : 0;
  }
  return moved;
}

}  // namespace

SplitPicture::SplitPicture(scan::SplitScan scanned)
    : scan(std::move(scanned)),
      summary(scan.report.summary<dataset::Summary>()),
      overview(scan.profile) {
  for (const Finding& finding : scan.report.findings) {
    if (const uint64_t bit = profile().bitOf(finding.key()); bit != 0) {
      findings.push_back({finding, bit});
      faultyMarks |= finding.severity > Severity::Info ? bit : 0;
    }
  }
  faultyRows = std::ranges::count_if(profile().marks,
                                     [this](uint64_t marks) { return (marks & faultyMarks) != 0; });
  const IndexRange asked = dataset::chosenRows(scan.split->settings);
  rowsToCome =
      std::max(profile().count(), asked.clippedTo({0, scan.split->rowCount().value_or(0)}).size());
}

std::vector<const Finding*> SplitPicture::findingsWith(uint64_t marks) const {
  std::vector<const Finding*> found;
  for (const auto& [finding, bit] : findings) {
    if ((marks & bit) != 0) {
      found.push_back(&finding);
    }
  }
  return found;
}

void DatasetState::setPicture(SharedPicture picture, bool isSameSplit) {
  const SharedPicture earlier = std::exchange(picture_, std::move(picture));
  const bool stays = isSameSplit && earlier && picture_ &&
                     earlier->profile().firstRow == picture_->profile().firstRow;
  const int64_t length = picture_ ? picture_->rowsToCome : 0;
  if (stays) {
    query_.marks = marksIn(picture_->profile(), earlier->profile(), query_.marks);
  } else {
    query_ = {.order = query_.order, .isFalling = query_.isFalling};
  }
  if (!stays || selection_.current().range.end > length) {
    selection_.restart();
  }
  if (!stays || length != axis_.length()) {
    const std::optional<AxisWindow> zoom =
        stays && !axis_.showsAll() ? std::optional(axis_.target()) : std::nullopt;
    axis_.reset(length);
    axis_.moveTo(zoom.value_or(axis_.target()), Motion::Jump);
  }
  Q_EMIT pictureChanged();
}

void DatasetState::setQuery(scan::RowQuery query) {
  if (query != query_) {
    query_ = std::move(query);
    Q_EMIT queryChanged();
  }
}

void DatasetState::showMarked(uint64_t marks) {
  setQuery(
      {.marks = marks, .hits = query_.hits, .order = query_.order, .isFalling = query_.isFalling});
}

std::optional<int64_t> DatasetState::selectedRow() const {
  const IndexRange rows = selection_.current().range;
  return rows.size() == 1 ? std::optional(rows.begin) : std::nullopt;
}

void DatasetState::selectRow(int64_t row) {
  if (row >= 0 && row < axis_.length()) {
    selection_.select({Space::Rows, IndexRange::one(row)});
    axis_.reveal(row);
  }
}

Details DatasetState::detailsOf(IndexRange rows) const {
  if (!picture_ || rows.empty()) {
    return {};
  }
  const int64_t first = picture_->profile().firstRow + rows.begin;
  Details details{rows.size() == 1 ? "Row " + grouped(first)
                                   : fmt::format("Rows {} to {}", grouped(first),
                                                 grouped(first + rows.size() - 1))};
  const scan::RowSums sums = picture_->overview.sumsOf(rows);
  if (sums.rows == 0) {
    details.add("tokens", "not read yet");
    return details;
  }
  details.add("tokens", grouped(sums.tokens));
  if (rows.size() > 1) {
    details.add("longest", grouped(sums.longest));
  }
  if (picture_->summary->trained && sums.tokens > 0) {
    details.add("trained", fmt::format("{} ({})", grouped(sums.trained),
                                       percentage(sums.trained, sums.tokens)));
  }
  if (const std::string place = picture_->scan.split->placeOf(first, 0);
      rows.size() == 1 && !place.empty()) {
    details.add("stored as", place);
  }
  for (const Finding* finding : picture_->findingsWith(sums.marks)) {
    details.addAlarm(
        finding->severity == Severity::Info ? "note" : std::string(nameOf(finding->severity)),
        std::string(names::lastPart(finding->rule->id)), finding->severity);
  }
  return details;
}

void DatasetState::stepToFinding(int direction) {
  const std::vector<uint64_t>& marks = picture_->profile().marks;
  uint64_t wanted = query_.marks;
  for (const SplitPicture::MarkedFinding& marked : picture_->findings) {
    wanted |= query_.marks == 0 ? marked.bit : 0;
  }
  const int64_t count = std::ssize(marks);
  const int64_t start = selectedRow().value_or(direction > 0 ? -1 : 0);
  for (int64_t step = 1; step <= count && wanted != 0; ++step) {
    if (const int64_t row = (start + count + direction * step) % count;
        (marks[row] & wanted) != 0) {
      selectRow(row);
      return;
    }
  }
}

void DatasetState::perform(Move move) {
  constexpr double zoomStep = 2;
  constexpr double rowsInCloseUp = 60;
  const IndexRange rows = selection_.current().range;
  switch (move) {
    case Move::ZoomIn:
    case Move::ZoomOut:
      axis_.zoomAround(rows, move == Move::ZoomIn ? 1 / zoomStep : zoomStep);
      break;
    case Move::FitAll:
      axis_.fitAll();
      break;
    case Move::FrameSelection:
      axis_.frame(rows.empty() ? IndexRange{0, axis_.length()} : rows, rowsInCloseUp);
      break;
    case Move::PanLeft:
    case Move::PanRight:
      axis_.panBy((move == Move::PanLeft ? -1 : 1) * axis_.target().span / 4, Motion::Glide);
      break;
    case Move::ClearSelection:
      selection_.select({});
      break;
    case Move::PreviousElement:
    case Move::RowAbove:
      selectRow(rows.empty() ? 0 : rows.begin - 1);
      break;
    case Move::NextElement:
    case Move::RowBelow:
      selectRow(rows.end);
      break;
    case Move::First:
    case Move::Last:
      selectRow(move == Move::First ? 0 : axis_.length() - 1);
      break;
    case Move::PreviousFinding:
    case Move::NextFinding:
      stepToFinding(move == Move::NextFinding ? 1 : -1);
      break;
    case Move::Back:
      selection_.goBack();
      break;
    case Move::Forward:
      selection_.goForward();
      break;
    default:
      break;
  }
}

}  // namespace batchscope::widgets
