#include "engine/page/lanes.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace batchscope::page {
namespace {

constexpr int64_t mostColumns = 960;
constexpr int64_t laneHeight = 40;

/// Neighbouring columns whose patches are alike make one rectangle.
struct Rectangle {
  int64_t left = 0;
  int64_t right = 0;
  int64_t top = 0;
  int64_t bottom = 0;
};

void extendBy(std::vector<Rectangle>& rectangles, int64_t column, const Patch& patch) {
  // A patch is never thinner than this, so that even the smallest share stays visible.
  constexpr int64_t leastHeight = 3;
  const int64_t top =
      std::min<int64_t>(std::llround(patch.top * laneHeight), laneHeight - leastHeight);
  const int64_t bottom =
      std::max<int64_t>(std::llround(patch.bottom * laneHeight), top + leastHeight);
  if (!rectangles.empty() && rectangles.back().right == column && rectangles.back().top == top &&
      rectangles.back().bottom == bottom) {
    ++rectangles.back().right;
  } else {
    rectangles.push_back({column, column + 1, top, bottom});
  }
}

}  // namespace

void Lanes::add(std::string_view name,
                const std::function<std::vector<Patch>(IndexRange)>& patchesOf, bool isTall) {
  const int64_t columns = std::min(items_, mostColumns);
  std::map<std::string_view, std::vector<Rectangle>> ofPaint;
  for (int64_t column = 0; column < columns; ++column) {
    for (const Patch& patch :
         patchesOf({column * items_ / columns, (column + 1) * items_ / columns})) {
      extendBy(ofPaint[patch.paint], column, patch);
    }
  }
  Html paths;
  for (const auto& [paint, rectangles] : ofPaint) {
    Html outline;
    for (const auto& [left, right, top, bottom] : rectangles) {
      outline += Html("M{} {}H{}V{}H{}z", left, top, right, bottom, left);
    }
    paths += Html("<path class='p-{}' d='{}'/>", paint, outline);
    usedPaints_.push_back(paint);
  }
  lanes_ += Html(
      "<span>{0}</span><svg class='{1}' role='img' aria-label='{0}' viewBox='0 0 {2} {3}' "
      "preserveAspectRatio='none'>{4}</svg>\n",
      name, isTall ? "tall" : "", columns, laneHeight, paths);
}

void Lanes::addPin(int64_t item, std::string_view tone, std::string_view title,
                   std::string_view anchor) {
  pins_ += Html("<a class='{}' style='left:{:.2f}%' title='{}'{}>▼</a>", tone,
                100 * (static_cast<double>(item) + 0.5) / static_cast<double>(items_), title,
                anchor.empty() ? Html() : Html(" href='#{}'", anchor));
}

Html Lanes::finish(std::string_view firstLabel, std::string_view lastLabel,
                   const std::vector<std::pair<std::string_view, std::string_view>>& legend) const {
  Html keys;
  for (const auto& [paint, meaning] : legend) {
    keys += std::ranges::count(usedPaints_, paint) > 0
                ? Html("<span><b class='p-{}'></b>{}</span> ", paint, meaning)
                : Html();
  }
  return Html(
      "<div class='card'><div class='lanes'>{}{}<span></span><div "
      "class='ends'><div>{}</div><div>{}</div></div></div><div class='legend'>{}</div></div>\n",
      pins_.empty() ? Html() : Html("<span></span><div class='pins'>{}</div>", pins_), lanes_,
      firstLabel, lastLabel, keys);
}

}  // namespace batchscope::page
