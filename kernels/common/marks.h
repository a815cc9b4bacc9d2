#pragma once

// A kernel says what it saw of an element in a word of marks, one bit for each thing. An element is
// *marked* if it has any of `bits`. Marks have 8 bits where there is one for every slot and memory
// traffic counts, and 32 where a family of rules needs more. Devices agree exactly.

#include <cstdint>
#include <limits>

#include "kernels/device/launch.h"

namespace batchscope {

int64_t countMarked(Device& device, Span<const uint8_t> marks, uint8_t bits);
int64_t countMarked(Device& device, Span<const uint32_t> marks, uint32_t bits);

/// Returns the indices of the marked elements in rising order, and no more than `most` of them.
Buffer<const int64_t> listMarked(Device& device, Span<const uint8_t> marks, uint8_t bits,
                                 int64_t most = INT64_MAX);
Buffer<const int64_t> listMarked(Device& device, Span<const uint32_t> marks, uint32_t bits,
                                 int64_t most = INT64_MAX);

/// Counts the marked elements at once, and lists them when it is asked to. So the host waits only
/// once for the count and for any other work that is begun in between.
template <class Mark>
class MarkedList {
 public:
  MarkedList() = default;

  /// The marks must not change until they are listed.
  MarkedList(Device& device, Buffer<const Mark> marks, Mark bits);

  int64_t count() const { return marks_.empty() ? 0 : count_[0]; }

  Buffer<const int64_t> indices(Device& device) const;

  /// The indices, in a buffer that may be longer than needed if that saves waiting for their
  /// number. Kernels find that number in `count`.
  struct Roomy {
    Buffer<const int64_t> indices;
    Buffer<const int64_t> count;
  };

  Roomy indicesWithoutWaiting(Device& device) const;

 private:
  Buffer<const Mark> marks_;
  Mark bits_ = 0;
  Buffer<const int64_t> tileOffsets_;
  Fetch<int64_t> count_;
};

/// Marks, with the number of elements that have each bit. One pass and one wait give them all.
template <class Mark>
class CountedMarks {
 public:
  CountedMarks() = default;

  /// Only the `wanted` bits may be asked for.
  CountedMarks(Device& device, Buffer<const Mark> marks,
               Mark wanted = std::numeric_limits<Mark>::max());

  const Buffer<const Mark>& marks() const { return marks_; }

  /// An element with several of the bits counts for each.
  int64_t count(Mark bits) const;

  /// Lists the elements that have any of the bits. Where none has, it costs nothing.
  Buffer<const int64_t> list(Device& device, Mark bits) const {
    return count(bits) == 0 ? Buffer<const int64_t>() : listMarked(device, marks_.span(), bits);
  }

 private:
  Buffer<const Mark> marks_;
  Fetch<int64_t> counts_;
};

/// Returns 1 for each marked element, and 0 for any other.
Buffer<const uint8_t> flagMarked(Device& device, Span<const uint8_t> marks, uint8_t bits);

/// Returns 1 for each value from `least` to `most`, and 0 for any other.
Buffer<const uint8_t> flagWithin(Device& device, Span<const int64_t> values, int64_t least,
                                 int64_t most);

/// The marked elements of segments. Each buffer has an entry for each segment.
struct MarkedInEach {
  Buffer<const int64_t> counts;
  Buffer<const int64_t> first;  ///< It is a flat index, or INT64_MAX in a segment with no marks.
  Buffer<const int64_t> last;   ///< It is a flat index, or -1 in a segment with no marks.
};

MarkedInEach surveyMarked(Device& device, const Segments& segments, Span<const uint8_t> marks,
                          uint8_t bits);

inline Buffer<const int64_t> countMarkedInEach(Device& device, const Segments& segments,
                                               Span<const uint8_t> marks, uint8_t bits) {
  return surveyMarked(device, segments, marks, bits).counts;
}

Buffer<uint8_t> filledMarks(Device& device, int64_t size, uint8_t bits);

/// Takes `bits` from the elements that have `value`. Without values it does nothing.
void unmarkWhere(Device& device, Span<const int64_t> values, int64_t value, uint8_t bits,
                 Span<uint8_t> marks);
void unmarkWhere(Device& device, Span<const uint8_t> values, uint8_t value, uint8_t bits,
                 Span<uint8_t> marks);

/// Adds `bits` to the marks at these indices. No index may be listed twice.
void addMarks(Device& device, Span<const int64_t> indices, uint8_t bits, Span<uint8_t> marks);

}  // namespace batchscope
