#include "kernels/common/text_search.h"

#include "kernels/common/marks.h"
#include "kernels/common/text_search.cuh"
#include "kernels/device/launch.h"

namespace batchscope {

Buffer<const int64_t> findText(Device& device, Span<const int64_t> ids, const TokenTexts& texts,
                               std::string_view wanted) {
  const Buffer<const int64_t> offsets = upload(device, texts.offsets);
  const Buffer<const uint8_t> bytes = upload(device, texts.bytes);
  const Buffer<const uint8_t> pattern =
      upload(device, HostArray<char>::copyOf(wanted).as<uint8_t>());
  const Buffer<uint8_t> matches(device, ids.size());
  launch(device, ids.size(), MatchText{ids, offsets, bytes, pattern, matches});
  return listMarked(device, matches, 1);
}

}  // namespace batchscope
