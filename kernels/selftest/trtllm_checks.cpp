#include "kernels/common/rows.h"
#include "kernels/selftest/checks.h"
#include "kernels/trtllm/rows.h"

namespace batchscope::selftest {

std::vector<Check> trtllmChecks(int64_t size) {
  constexpr int64_t beam = 3;
  constexpr int64_t promptWidth = 5;
  constexpr int64_t steps = 11;
  constexpr int64_t width = promptWidth + steps;
  const int64_t count = size / (beam * width) + 1;
  // With so few ids, rows often agree by chance, and every kind of mark occurs.
  const HostArray<int64_t> promptIds = seededArray<int64_t>(count * promptWidth, 0, 3);
  const HostArray<int64_t> resultIds = seededArray<int64_t>(count * beam * width, 0, 4);

  std::vector<Check> checks;
  checks.emplace_back("prompts and beams", [=](Device& device) {
    const Segments promptRows = evenRows(device, count, promptWidth);
    const Buffer<const int64_t> prompts = upload(device, promptIds);
    const Buffer<const int64_t> results = upload(device, resultIds);
    const trtllm::MeasuredPrompts measured = trtllm::measurePrompts(device, promptRows, prompts, 0);
    const trtllm::MeasuredBeams beams =
        trtllm::measureBeams(device, evenRows(device, count * beam, width),
                             {.ids = results,
                              .width = width,
                              .beam = beam,
                              .steps = steps,
                              .promptIds = prompts,
                              .promptWidth = promptWidth,
                              .promptLengths = measured.lengths,
                              .padId = 0,
                              .endId = 1});
    return downloadAll(device, measured.lengths, measured.marks, beams.generated, beams.partings,
                       beams.marks,
                       trtllm::numberColumns(device, promptRows, measured.lengths, {1}));
  });
  return checks;
}

}  // namespace batchscope::selftest
