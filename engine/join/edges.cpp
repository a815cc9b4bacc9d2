#include "engine/join/edges.h"

#include <algorithm>

#include "engine/core/element.h"
#include "engine/intake/roles.h"

namespace batchscope::join {
namespace {

class SlotReader {
 public:
  SlotReader(const Context& context, const intake::Batch& batch, const intake::SlotFields& fields)
      : axes_(fields.axisPositions != nullptr ? fields.axes
                                              : intake::AxisStrides{1, 0, fields.width, 1}),
        width_(fields.width),
        ignored_(batch.settings.integer(options::ignoreIndex)),
        positions_(context,
                   fields.axisPositions != nullptr ? fields.axisPositions : fields.positions),
        ids_(context, fields.ids),
        labels_(context, labelsOf(batch, fields)),
        mask_(context, fields.mask),
        lossMask_(context, fields.lossMask),
        areShifted_(labelsNameNextTokens()) {}

  Slot at(int64_t row, int64_t column) const {
    const int64_t slot = row * width_ + column;
    const auto positionOn = [&](int64_t axis) {
      return positions_.at(axis * axes_.axis + row * axes_.row + column * axes_.column);
    };
    const std::optional<int64_t> label = labels_.at(slot);
    // With four axes, the first one counts the tokens. With three, a token is text if all three are
    // equal.
    return {.position = positionOn(0),
            .countsOn = positions_.exist() && (axes_.axes != 3 || (positionOn(0) == positionOn(1) &&
                                                                   positionOn(0) == positionOn(2))),
            .id = ids_.at(slot),
            .label = label != ignored_ ? label : std::nullopt,
            .isShifted = areShifted_,
            .isAttended = mask_.at(slot) != 0,
            .isTrained = label != ignored_ && lossMask_.at(slot) != 0};
  }

 private:
  static const intake::Field* labelsOf(const intake::Batch& batch,
                                       const intake::SlotFields& fields) {
    const intake::Field* labels = batch.find(intake::roles::labels);
    return labels != nullptr && fields.fits(*labels) ? labels : nullptr;
  }

  bool labelsNameNextTokens() const {
    int64_t lead = 0;
    for (int64_t probe = 0; probe < probeCount && width_ > 1 && labels_.exist(); ++probe) {
      const int64_t slot = probeSlot(probe, width_ - 1);
      lead += labels_.at(slot) == ids_.at(slot + 1) ? 1 : 0;
      lead -= labels_.at(slot) == ids_.at(slot) ? 1 : 0;
    }
    // One label may equal the next id by chance.
    return lead > 1;
  }

  intake::AxisStrides axes_;
  int64_t width_;
  int64_t ignored_;
  FewValues positions_;
  FewValues ids_;
  FewValues labels_;
  FewValues mask_;
  FewValues lossMask_;
  bool areShifted_;
};

}  // namespace

FewValues::FewValues(const Context& context, const intake::Field* field) {
  if (field != nullptr) {
    dtype_ = field->tensor()->dtype();
    bytes_ = field->tensor()->bytes(context.progress);
  }
}

std::optional<int64_t> FewValues::at(int64_t index) const {
  // No id or position is larger, and up to here a double holds every whole number.
  constexpr double largest = 0x1p53;
  if (!exist()) {
    return std::nullopt;
  }
  const double value = toDouble(elementAt(bytes_, dtype_, index));
  return static_cast<int64_t>(value >= -largest && value <= largest ? value : largest);
}

std::vector<Edges> readEdges(const Context& context, const intake::Batch& batch,
                             const intake::SlotFields& fields) {
  constexpr int64_t mostRows = 8;
  const SlotReader slots(context, batch, fields);
  const int64_t half = fields.width / 2;
  std::vector<Edges> edges;
  edges.reserve(mostRows);
  for (int64_t row = 0; row < std::min(fields.rows, mostRows); ++row) {
    edges.push_back({slots.at(row, 0), slots.at(row, std::max<int64_t>(half - 1, 0)),
                     slots.at(row, half), slots.at(row, fields.width - 1)});
  }
  return edges;
}

}  // namespace batchscope::join
