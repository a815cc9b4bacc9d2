#include "engine/profiling/estimates/sweeps.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "engine/core/text.h"

namespace batchscope::profiling {
namespace {

bool twoRowsDifferOnlyIn(size_t key, const Table& table) {
  std::map<std::vector<std::string_view>, std::vector<const Curve*>> alike;
  for (const Curve& curve : table.curves) {
    std::vector<std::string_view> others(curve.key.begin(), curve.key.end());
    others[key] = {};
    alike[std::move(others)].push_back(&curve);
  }
  for (const auto& [others, curves] : alike) {
    std::set<double> xs;
    for (size_t place = 0; curves.size() > 1 && place < curves.size(); ++place) {
      for (const Sample& point : curves[place]->set.points) {
        if (!xs.insert(point.x).second) {
          return true;
        }
      }
    }
  }
  return false;
}

std::optional<Sweeps::Tie> tieOfHeads(const Table& table, const std::vector<size_t>& keys) {
  const auto key = std::ranges::find(keys, table.keyNamed("num_key_value_heads"));
  const auto axis = std::ranges::find_if(
      table.axes, [](const Axis& each) { return each.key && lowerCase(each.name) == "num_heads"; });
  if (key == keys.end() || axis == table.axes.end()) {
    return std::nullopt;
  }
  return Sweeps::Tie{static_cast<size_t>(key - keys.begin()),
                     static_cast<size_t>(axis - table.axes.begin())};
}

std::optional<size_t> kernelKeyOf(const Table& table) {
  return table.layout == Layout::Aiconfigurator ? table.keyNamed(kernelSourceColumn) : std::nullopt;
}

Sweeps sweepsWithout(std::optional<size_t> leftOut, const Table& table) {
  Sweeps sweeps;
  for (size_t key = 0; key < table.keyNames.size(); ++key) {
    if (!table.isAxis(key) && key != leftOut) {
      sweeps.keys.push_back(key);
    }
  }
  sweeps.tie = tieOfHeads(table, sweeps.keys);

  std::map<std::vector<std::string>, int32_t> numberOf;
  std::vector<std::string> values(sweeps.keys.size());
  for (const Curve& curve : table.curves) {
    for (size_t place = 0; place < values.size(); ++place) {
      values[place] = curve.key[sweeps.keys[place]];
    }
    if (const auto& tie = sweeps.tie;
        tie && plainSpellingOf(values[tie->key]) == fmt::to_string(curve.sizes.at(tie->axis))) {
      values[tie->key] = Sweeps::Tie::value;
    }
    const auto [entry, isNew] = numberOf.try_emplace(values, std::ssize(numberOf));
    if (isNew) {
      sweeps.values.push_back(values);
    }
    sweeps.ofCurve.push_back(entry->second);
  }
  return sweeps;
}

}  // namespace

Sweeps sweepsOf(const Table& table) {
  const std::optional<size_t> kernel = kernelKeyOf(table);
  return sweepsWithout(kernel && twoRowsDifferOnlyIn(*kernel, table) ? std::nullopt : kernel,
                       table);
}

Sweeps sweepsAcrossKernelsOf(const Table& table) {
  return sweepsWithout(kernelKeyOf(table), table);
}

std::vector<size_t> tellingKeysOf(const Sweeps& sweeps) {
  std::vector<size_t> telling;
  for (size_t key = 0; key < sweeps.keys.size(); ++key) {
    const auto differsFromFirst = [&](const std::vector<std::string>& values) {
      return values[key] != sweeps.values.front()[key];
    };
    if (std::ranges::any_of(sweeps.values, differsFromFirst)) {
      telling.push_back(key);
    }
  }
  return telling;
}

}  // namespace batchscope::profiling
