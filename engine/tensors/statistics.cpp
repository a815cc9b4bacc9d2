#include "engine/tensors/statistics.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "engine/core/element.h"
#include "engine/core/json_writer.h"
#include "engine/core/text.h"

namespace batchscope::tensors {
namespace {

std::string finiteText(const Statistics& statistics) {
  const auto text = [&statistics](double value) {
    return isFloat(statistics.dtype) ? fmt::format("{:.4g}", value) : fmt::format("{:.0f}", value);
  };
  const Moments& moments = statistics.moments;
  if (moments.least == moments.most && statistics.dtype == DType::Bool) {
    return moments.least == 0 ? "all false" : "all true";
  }
  if (moments.least == moments.most) {
    // The extremes are doubles, which do not tell larger integers apart.
    const bool isRounded = !isFloat(statistics.dtype) && std::abs(moments.least) >= 0x1p53;
    const std::string value =
        moments.least == 0 ? "zero" : (isRounded ? "about " : "") + text(moments.least);
    return (moments.nonFinite() == 0 ? "all " : "else all ") + value;
  }
  if (statistics.dtype == DType::Bool) {
    return percentage(std::llround(moments.sum), statistics.count) + " true";
  }
  return fmt::format("{} to {}, mean {:.4g}, std {:.4g}", text(moments.least), text(moments.most),
                     statistics.mean, statistics.deviation);
}

}  // namespace

std::string Statistics::text() const {
  if (count <= 1) {
    return count == 0 ? "empty" : "= " + onlyValue;
  }
  // What is wrong comes first, where a narrow column does not cut it off.
  std::vector<std::string> parts;
  for (const auto& [number, name] : {std::pair{moments.nans, "NaN"},
                                     {moments.positiveInfinities, "+Inf"},
                                     {moments.negativeInfinities, "-Inf"}}) {
    if (number > 0) {
      parts.push_back(fmt::format("{} {}", grouped(number), name));
    }
  }
  if (moments.hasFinite()) {
    parts.push_back(finiteText(*this));
  }
  return listed(parts);
}

void Statistics::write(JsonWriter& json) const {
  json.beginObject();
  for (const auto& [key, value] : {std::pair{"min", moments.least},
                                   {"max", moments.most},
                                   {"mean", mean},
                                   {"std", deviation}}) {
    json.key(key);
    if (moments.hasFinite()) {
      json.number(value);
    } else {
      json.null();
    }
  }
  json.key("nan").integer(moments.nans);
  json.key("inf").integer(moments.positiveInfinities + moments.negativeInfinities);
  json.endObject();
}

Statistics statisticsOf(const Context& context, const Tensor& tensor) {
  Statistics statistics{.dtype = tensor.dtype(), .count = tensor.size()};
  // A GPU keeps up to 4 GiB of parts for the later passes. The CPU reads the parts again, and so
  // holds only one at a time.
  int64_t bytesToKeep = context.device.sharesHostMemory() ? 0 : int64_t{4} << 30U;
  std::map<int64_t, StoredElements> kept;
  const auto passOver = [&](double progressBefore, const auto& use) {
    forEachPart(tensor.size(), [&](int64_t first, int64_t count, double share) {
      context.progress.report("Summarising", progressBefore + share / 2);
      const StoredElements part =
          kept.contains(first) ? kept.at(first) : context.load(tensor.part(first, count));
      if (part.bytes.size() <= bytesToKeep && kept.emplace(first, part).second) {
        bytesToKeep -= part.bytes.size();
      }
      use(first, part);
    });
  };

  passOver(0, [&](int64_t first, const StoredElements& part) {
    addMoments(context.device, part, statistics.moments, first);
  });
  if (tensor.size() == 1) {
    statistics.onlyValue =
        elementText(elementAt(tensor.bytes(context.progress), tensor.dtype(), 0), tensor.dtype());
  }
  if (!statistics.moments.hasFinite()) {
    return statistics;
  }

  const auto finite = static_cast<double>(statistics.count - statistics.moments.nonFinite());
  // A power of two scales exactly. This one keeps sums and squares within the range of a double.
  int exponent = 0;
  std::frexp(std::max(-statistics.moments.least, statistics.moments.most), &exponent);
  constexpr int mostSafeExponent = 400;
  const double scale =
      std::abs(exponent) > mostSafeExponent ? std::ldexp(1, std::clamp(-exponent, -1000, 1000)) : 1;
  Moments scaled = scale == 1 ? statistics.moments : Moments();
  if (scale != 1) {
    passOver(0.5, [&](int64_t first, const StoredElements& part) {
      addMoments(context.device, part, scaled, first, scale);
    });
  }
  statistics.mean =
      std::clamp(scaled.sum / finite / scale, statistics.moments.least, statistics.moments.most);
  Spread spread;
  passOver(0.5, [&](int64_t /*first*/, const StoredElements& part) {
    addSpread(context.device, part, statistics.moments, statistics.mean, spread, scale);
  });
  statistics.deviation = std::sqrt(spread.squaredDeviations.value / finite) / scale;
  statistics.histogram = spread.bins;
  return statistics;
}

}  // namespace batchscope::tensors
