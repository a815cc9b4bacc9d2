#include "widgets/tensors/histogram.h"

#include <algorithm>
#include <cmath>

namespace batchscope::widgets {

void paintHistogram(QPainter& painter, const QRect& area, const tensors::Statistics& statistics,
                    const QColor& colour) {
  const auto tallest = static_cast<double>(std::ranges::max(statistics.histogram));
  for (int bin = 0; bin < tensors::histogramBins; ++bin) {
    const auto count = static_cast<double>(statistics.histogram.at(bin));
    if (count > 0) {
      const int left = area.left() + bin * area.width() / tensors::histogramBins;
      const int right = area.left() + (bin + 1) * area.width() / tensors::histogramBins;
      const int height = std::max(2, qRound(area.height() * std::sqrt(count / tallest)));
      painter.fillRect(left, area.bottom() + 1 - height, std::max(1, right - left), height, colour);
    }
  }
}

}  // namespace batchscope::widgets
