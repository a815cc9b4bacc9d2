#include "kernels/intake/surveys.h"

#include <array>

#include "kernels/intake/surveys.cuh"

namespace batchscope::intake {

MaskSurvey::MaskSurvey(Device& device, Span<const int64_t> mask, Span<const int64_t> ids)
    : hasMask_(!mask.empty()), hasIds_(!ids.empty()) {
  if (hasMask_) {
    const Buffer<int64_t> found =
        writableCopy(device, std::array<int64_t, 4>{INT64_MAX, INT64_MIN, INT64_MAX, 0});
    launchShares(device, mask.size(), SurveyMask{mask, found});
    launch(device, 1, ReadFirstHiddenId{ids, found});
    found_ = {device, found};
  }
}

int64_t MaskSurvey::least() const {
  return hasMask_ ? found_[SurveyMask::Least] : 1;
}

int64_t MaskSurvey::greatest() const {
  return hasMask_ ? found_[SurveyMask::Greatest] : 1;
}

std::optional<int64_t> MaskSurvey::firstHiddenId() const {
  return hasMask_ && hasIds_ && found_[SurveyMask::FirstHidden] != INT64_MAX
             ? std::optional(found_[SurveyMask::FirstHiddenId])
             : std::nullopt;
}

PositionSurvey::PositionSurvey(Device& device, Span<const int64_t> positions,
                               Span<const int64_t> mask)
    : found_(HostArray<int64_t>::copyOf(std::array<int64_t, 2>{})) {
  if (!positions.empty()) {
    const Buffer<int64_t> found = writableCopy(device, std::array<int64_t, 2>{INT64_MAX, 0});
    const Buffer<uint8_t> flags(device, positions.size());
    launchShares(device, positions.size(), SurveyPositions{positions, mask, flags, found});
    atZero_ = flags;
    base_ = found.slice(0, 1);
    found_ = {device, found};
  }
}

}  // namespace batchscope::intake
