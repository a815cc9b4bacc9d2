#pragma once

// Estimates along several axes, as the manual describes them. It shares no code with the engine.

#include <map>
#include <optional>
#include <vector>

namespace batchscope::test {

/// The first value is the sweep, and the others are the sizes, outermost first.
using ReferencePlace = std::vector<double>;

struct ReferenceEstimate {
  double time = 0;
  double reach = 0;  ///< It is not finite if there is no range.
  std::map<ReferencePlace, double> weights;
};

class ReferenceSurface {
 public:
  explicit ReferenceSurface(std::map<ReferencePlace, double> times);

  std::optional<ReferenceEstimate> estimate(const ReferencePlace& asked) const;

  /// Returns a place in the order of the manual's rules.
  int ruleOf(size_t axis) const { return rules_.at(axis); }

 private:
  struct Used {
    ReferencePlace place;
    double weight = 1;
    std::vector<size_t> blendedAxes;
  };

  struct Partial {
    double time = 0;
    std::vector<Used> used;
  };

  void fit(size_t axis);
  std::optional<Partial> below(const ReferencePlace& prefix, const ReferencePlace& asked) const;

  std::map<ReferencePlace, double> times_;
  std::vector<int> rules_;
  std::vector<std::map<ReferencePlace, double>> roughness_;
};

}  // namespace batchscope::test
