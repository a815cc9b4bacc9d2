#pragma once

#include <cstdint>

namespace batchscope::packing {

/// The check goes stage by stage. It stops early when a fault would make the later rules report
/// nonsense, as offsets that fall would for every rule on sequences.
enum class Stage : uint8_t { Shapes = 1, Order, End, Boundaries, Slots, Labels };

}  // namespace batchscope::packing
