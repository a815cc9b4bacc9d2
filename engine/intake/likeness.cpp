#include "engine/intake/likeness.h"

#include <algorithm>

#include "engine/intake/labels.h"
#include "engine/intake/rows.h"
#include "kernels/common/rows.h"

namespace batchscope::intake {

std::optional<int64_t> Likeness::echoOffset(double leastShare) const {
  const int64_t echoing = std::max(counts.echoingOwn, counts.echoingNext);
  if (counts.voters < leastVoters || isMask() ||
      static_cast<double>(echoing) <= leastShare * static_cast<double>(counts.voters)) {
    return std::nullopt;
  }
  return echoing == counts.echoingOwn ? 0 : 1;
}

bool Likeness::countsLikePositions() const {
  // Numbers of segments count up too, but only now and then.
  return counts.noFlags > 0 && counts.countingUp >= leastVoters &&
         3 * counts.countingUp > 2 * counts.voters && 4 * counts.countingUp > size;
}

Likeness likenessOf(const Context& context, const Tensor& tensor, const Tensor& ids,
                    Alignment alignment) {
  const Shape own = asRows(tensor.shape());
  const Shape ofIds = asRows(ids.shape());
  const int64_t rows = std::min(own[0], ofIds[0]);
  if (tensor.size() == 0 || ids.size() == 0) {
    return {};
  }
  Device& device = context.device;
  return {countLikeness(device, evenRows(device, rows, own[1]), context.loadWholeNumbers(tensor),
                        context.loadWholeNumbers(ids), ofIds[1],
                        alignment == Alignment::Left ? 0 : ofIds[1] - own[1]),
          rows * own[1]};
}

bool nearlyCopiesIds(const Context& context, const Tensor& tensor, const Tensor& ids) {
  constexpr double leastShare = 0.9;
  return std::ranges::any_of(std::array{Alignment::Left, Alignment::Right}, [&](Alignment end) {
    return likenessOf(context, tensor, ids, end).echoOffset(leastShare).has_value();
  });
}

}  // namespace batchscope::intake
