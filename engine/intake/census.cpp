#include "engine/intake/census.h"

#include <algorithm>
#include <functional>

namespace batchscope::intake {

void Census::add(const Census& other) {
  std::ranges::transform(counts, other.counts, counts.begin(), std::plus());
  turns.add(other.turns);
  sighted.resize(std::max(sighted.size(), other.sighted.size()));
  for (size_t spelling = 0; spelling < other.sighted.size(); ++spelling) {
    sighted[spelling].asToken = sighted[spelling].asToken || other.sighted[spelling].asToken;
    sighted[spelling].inPieces = sighted[spelling].inPieces || other.sighted[spelling].inPieces;
  }
  enders.add(other.enders);
  lostFirstTokens.add(other.lostFirstTokens);
}

}  // namespace batchscope::intake
