#include "engine/packing/geometry.h"

#include "engine/core/error.h"
#include "engine/packing/declarations.h"

namespace batchscope::packing {
namespace {

bool wantsBshd(const Settings& settings) {
  return settings.text(layoutOption) == "bshd";
}

Geometry bshdGeometry(const Settings& settings) {
  if (settings.has(cpRankOption)) {
    fail("--layout bshd has no CP ranks. Leave --cp-rank out, or use --layout thd.");
  }
  // Sizes that a dump stores describe how its trainer packs THD, so they do not conflict with BSHD.
  for (const Option* size : {&options::cp, &options::tp, &options::tokenAlignment}) {
    if (settings.integer(*size) > 1 && !settings.isFrom(*size, Source::Dump)) {
      fail("--layout bshd takes no {} above 1. Leave it out, or use --layout thd.", size->flag());
    }
  }
  return {.layout = Layout::Bshd};
}

}  // namespace

Geometry geometryOf(const Settings& settings) {
  if (wantsBshd(settings)) {
    return bshdGeometry(settings);
  }
  const Geometry geometry{.cp = settings.integer(options::cp),
                          .tp = settings.integer(options::tp),
                          .tokenAlignment = settings.integer(options::tokenAlignment),
                          .cpRank = settings.integerIfAny(cpRankOption)};
  if (geometry.cpRank && geometry.cp == 1) {
    fail("--cp-rank needs --cp above 1.");
  }
  if (geometry.cpRank && *geometry.cpRank >= geometry.cp) {
    fail("--cp-rank is {}, but --cp {} has the ranks 0 to {}.", *geometry.cpRank, geometry.cp,
         geometry.cp - 1);
  }
  return geometry;
}

OptionList inapplicableOptions(const Settings& settings) {
  if (wantsBshd(settings)) {
    return {&options::cp, &cpRankOption, &options::tp, &options::tokenAlignment};
  }
  if (settings.integer(options::cp) == 1) {
    return {&cpRankOption};
  }
  return {};
}

}  // namespace batchscope::packing
