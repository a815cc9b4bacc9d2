#include "kernels/device/self_check.h"

#include <numeric>

#include "kernels/common/marks.h"
#include "kernels/device/buffer.h"

namespace batchscope {

void requireRightAnswers(Device& device) {
  constexpr int64_t count = 4096;
  HostArray<uint8_t> marks(count);
  std::iota(marks.data(), marks.data() + count, uint8_t{0});

  const HostArray<int64_t> odd = listMarked(device, upload(device, marks), 1).download(device);
  bool right = odd.size() == count / 2;
  for (int64_t index = 0; right && index < odd.size(); ++index) {
    right = odd[index] == 2 * index + 1;
  }
  if (!right) {
    throw DeviceError("it gave a wrong answer in its self-check");
  }
}

}  // namespace batchscope
