// Small poolings, and what plain loops make of them. They share no code with the product.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/bev/compute.h"
#include "tests/support/checking.h"

namespace batchscope::test {

Floats floatsOf(const Tensor& tensor);

bev::Computed pooledFor(const std::vector<NamedTensor>& tensors, std::string_view flagWords = {},
                        Device& device = cpuDevice());

struct BevCase {
  int64_t samples = 1;
  int64_t cameras = 1;
  int64_t bins = 2;
  int64_t rows = 1;
  int64_t columns = 2;
  int64_t channels = 2;
  Shape zyx{1, 1, 3};
  Floats depth;
  Floats feat;     ///< channel-last
  Floats gradOut;  ///< channel-last
  Ints ranksDepth;
  Ints ranksFeat;
  Ints ranksBev;
  Ints starts;
  Ints lengths;

  /// The one that the manual works through.
  static BevCase example();

  /// Its ranks and intervals are in range, and may be wrong in every other way.
  static BevCase any();

  /// Well-formed, with two samples and no two sizes alike.
  static BevCase sound();

  int64_t pixels() const { return samples * cameras * rows * columns; }

  int64_t cellsPerSample() const { return zyx[0] * zyx[1] * zyx[2]; }

  std::vector<NamedTensor> tensors() const;

  /// As [B, C, Z, Y, X].
  Floats output(std::string_view mode, bool isHalf = false) const;
  Floats gradDepth() const;
  Floats gradFeat() const;

  /// The offenders of each rule on ranks and intervals that has any, by its short id.
  std::map<std::string, Ints> offenders() const;
};

/// A camera or more on a car, with every optional matrix.
struct RigCase {
  using Numbers = std::vector<double>;

  int64_t samples = 1;
  int64_t cameras = 1;
  Numbers poses;
  Numbers intrinsics;
  Numbers imageRotations;
  Numbers imageShifts;
  Numbers augmentation;  ///< 4 by 4
  bool floors = false;

  static RigCase any();

  std::vector<NamedTensor> tensors() const;
  std::string flagWords() const;

  /// The cell and the frustum point of each kept point, in order.
  std::vector<std::pair<int64_t, int64_t>> points() const;
};

}  // namespace batchscope::test
