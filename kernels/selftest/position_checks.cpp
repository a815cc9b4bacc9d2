#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/intake/slot_facts.h"
#include "kernels/positions/ids.h"
#include "kernels/positions/segments.h"
#include "kernels/selftest/checks.h"

namespace batchscope::selftest {
namespace {

Outputs segmentOutputs(Device& device, const HostArray<int64_t>& seededIds, int64_t width) {
  const Buffer<const int64_t> ids = upload(device, seededIds);
  const Segments rows = evenRows(device, ids.size() / width, width);
  const intake::SlotTensors tensors{
      .ids = ids, .mask = ids, .atZero = flagWithin(device, ids, 0, 4)};
  const intake::SpanLayout layout{.rows = rows,
                                  .spans = evenRows(device, 4 * rows.count(), width / 4),
                                  .filledRows = rows,
                                  .guess = intake::PaddingGuess::ZeroFiller};
  const intake::FoundSequences found = findSequences(device, tensors, layout);
  const Buffer<const int64_t> slots = listMarked(device, found.facts, intake::SlotFact::Real);

  const positions::SpecialIds special{
      .image = {1}, .start = {2}, .end = {3}, .opensVideo = {4}, .closesVideo = {5}};
  const Buffer<const uint8_t> classes = classifyTokens(device, rows, ids, special);
  std::vector<positions::Piece> pieces(rows.count(), {.value = 7});
  pieces.front().isCopied = true;
  pieces.front().value = 0;
  return downloadAll(device, positions::listSequenceStarts(device, slots, found.facts, ids),
                     classes, positions::listWrongTypes(device, ids, classes),
                     copyPieces(device, rows, upload(device, pieces), ids));
}

Outputs idOutputs(Device& device, const HostArray<int64_t>& offsets) {
  constexpr int64_t numberings = 9;
  const Segments segments = uploadSegments(device, offsets);
  std::vector<positions::SegmentLayout> layouts;
  layouts.reserve(segments.count());
  for (int64_t segment = 0; segment < segments.count(); ++segment) {
    layouts.push_back({static_cast<double>(offsets[segment]), 9, 3, 5, 25,
                       0.1F * static_cast<float>(segment % 37),
                       static_cast<positions::Numbering>(segment % numberings)});
  }
  const Buffer<const positions::SegmentLayout> uploaded = upload(device, layouts);
  const auto made = fillPositions(device, segments, uploaded);

  // One slot is left over, as padding.
  const Buffer<const int64_t> slots = countingUp(device, segments.items);
  const positions::IdTensor tensor{.axes = 4, .slots = slots.size() + 1, .padValue = 1};
  const auto whole =
      positions::storePositions<int64_t>(device, segments, segments, uploaded, slots, tensor);
  const auto fractional =
      positions::storePositions<float>(device, segments, segments, uploaded, slots, tensor);
  // Read without its text row, the tensor gives other positions to compare with.
  const positions::LoadedPositions loaded =
      positions::loadPositions(device, segments, toFloat64(device, asStored(fractional)), slots,
                               {{3, tensor.slots, 0, 1}, tensor.slots});
  const Buffer<const int64_t> ids = upload(device, seededArray<int64_t>(segments.items, 0, 3));
  const Buffer<const uint8_t> classes =
      classifyTokens(device, segments, ids, positions::SpecialIds{.image = {1}});
  return downloadAll(
      device, whole, fractional, markSteps(device, segments, made, ids, classes, true),
      comparePositions(device, segments, loaded.positions, made, true), takeAxis(device, made, 0));
}

}  // namespace

std::vector<Check> positionChecks(int64_t size) {
  constexpr int64_t width = 256;
  const auto ids = seededArray<int64_t>((size / width + 1) * width, 0, 6);
  const HostArray<int64_t> offsets = seededOffsets(size / 64 + 1, 1, 127);
  std::vector<Check> checks;
  checks.emplace_back("find vision segments",
                      [=](Device& device) { return segmentOutputs(device, ids, width); });
  checks.emplace_back("fill and compare 3D ids",
                      [=](Device& device) { return idOutputs(device, offsets); });
  return checks;
}

}  // namespace batchscope::selftest
