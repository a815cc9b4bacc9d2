#include "engine/check/mappings.h"

#include <algorithm>

#include "engine/check/areas.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/intake/mapping.h"

namespace batchscope {

void requireKnownRoles(const Settings& settings, std::string_view area) {
  for (const auto& [role, source] : intake::mappingsOf(settings)) {
    const auto reads = [name = names::lastPart(role)](const Area& each) {
      return std::ranges::count(each.names, name) > 0;
    };
    if (std::ranges::none_of(allAreas(), reads)) {
      std::vector<std::string> usual;
      for (const intake::Role* known : areaNamed(area.empty() ? "packing" : area).roles) {
        usual.emplace_back(known->name());
      }
      fail("--map {}={}: there is no role named {}. The usual ones are: {}.", role, source, role,
           listed(usual));
    }
    if (!area.empty() && !reads(areaNamed(area)) && !settings.isFrom(options::map, Source::File)) {
      fail("--map {}={} has no effect, since this command does not read {}. Leave it out.", role,
           source, role);
    }
  }
}

void requireMappingsUsed(const CheckReport& report, const Settings& settings) {
  if (settings.isFrom(options::map, Source::File)) {
    return;
  }
  for (const auto& [role, source] : intake::mappingsOf(settings)) {
    std::optional<bool> isUsed;
    for (const BatchReport& batch : report.batches) {
      if (const auto found = batch.isMappedRoleUsed.find(std::string(names::lastPart(role)));
          found != batch.isMappedRoleUsed.end()) {
        isUsed = isUsed.value_or(false) || found->second;
      }
    }
    if (isUsed == false) {
      throw Error(report.source, fmt::format("--map {}={} has no effect: no rule reads {} in such "
                                             "a batch. Choose another role, or leave it out.",
                                             role, source, role));
    }
  }
}

}  // namespace batchscope
