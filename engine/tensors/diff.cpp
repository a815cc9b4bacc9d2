#include "engine/tensors/diff.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "engine/core/error.h"
#include "engine/core/json_writer.h"
#include "engine/core/memory.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/intake/roles.h"
#include "engine/tensors/conversion.h"
#include "engine/tensors/parts.h"

namespace batchscope::tensors {
namespace {

using EntryIndex = std::map<std::string_view, const Entry*>;

EntryIndex entriesByName(const Dump& dump) {
  EntryIndex index;
  for (const Entry& entry : dump.entries) {
    index.emplace(entry.name, &entry);
  }
  return index;
}

template <class Content>
const Content* contentNamed(const EntryIndex& index, std::string_view name) {
  const auto entry = index.find(name);
  return entry == index.end() ? nullptr : std::get_if<Content>(&entry->second->content);
}

/// A plain number counts as a tensor of rank 0, which `convert` makes of it.
std::optional<Tensor> tensorOrNumber(const EntryIndex& index, std::string_view name) {
  if (const auto* value = contentNamed<Attribute>(index, name)) {
    return asScalarTensor(*value);
  }
  const auto* tensor = contentNamed<Tensor>(index, name);
  return tensor != nullptr ? std::optional(*tensor) : std::nullopt;
}

bool isUnread(const Entry& entry) {
  return entry.skipped() != nullptr || entry.form == Entry::Form::Description;
}

bool hasAtOrBelow(const EntryIndex& index, std::string_view name) {
  const auto next = index.lower_bound(names::join(name, ""));
  return index.contains(name) || (next != index.end() && names::below(next->first, name));
}

/// Returns whether a name lies in an item of a list, which the other dump has without that item.
bool isInLackingItem(std::string_view name, const EntryIndex& other) {
  for (; !name.empty(); name = names::parentOf(name)) {
    if (names::isIndex(names::lastPart(name)) && !hasAtOrBelow(other, name) &&
        hasAtOrBelow(other, names::join(names::parentOf(name), "0"))) {
      return true;
    }
  }
  return false;
}

/// A setting that only one dump stores is no difference. An item of a list that both have is one,
/// and so is any value but null under the name of a role.
bool isMissedItem(const Entry& entry, const EntryIndex& other) {
  if (other.contains(entry.name)) {
    return false;
  }
  return (entry.attribute() != nullptr && !entry.isNull() &&
          intake::roles::isOfSlotsOrOffsets(names::lastWord(entry.name))) ||
         isInLackingItem(entry.name, other);
}

const Tensor* onlyTensorOf(const Dump& dump) {
  const auto isTensor = [](const Entry& entry) { return entry.tensor() != nullptr; };
  return std::ranges::count_if(dump.entries, isTensor) == 1
             ? std::ranges::find_if(dump.entries, isTensor)->tensor()
             : nullptr;
}

std::optional<double> numberIn(const Attribute& value) {
  if (const auto* integer = std::get_if<int64_t>(&value)) {
    return static_cast<double>(*integer);
  }
  const auto* real = std::get_if<double>(&value);
  return real != nullptr ? std::optional(*real) : std::nullopt;
}

/// A float is compared as in a tensor. So 1 equals 1.0, which matters since formats differ in what
/// they make of a whole float.
bool sameAttribute(const Attribute& a, const Attribute& b, Tolerance tolerance) {
  const std::optional<double> x = numberIn(a);
  const std::optional<double> y = numberIn(b);
  if (x && y && (std::holds_alternative<double>(a) || std::holds_alternative<double>(b))) {
    return !Pairs{.tolerance = tolerance}.judgeDoubles(*x, *y).differs;
  }
  return a == b;
}

template <class Use>
void forEachPairOfParts(const Context& context, const Tensor& a, const Tensor& b, const Use& use) {
  forEachPart(a.size(), [&](int64_t first, int64_t count, double share) {
    context.progress.report("Comparing", share);
    use(first, context.load(a.part(first, count)), context.load(b.part(first, count)));
  });
}

TensorDiff diffTensors(const Context& context, const NamedTensor& named, const Tensor& b,
                       const Settings& settings) {
  const Tensor& a = named.tensor;
  TensorDiff diff{named.name, a, b};
  if (a.shape() != b.shape()) {
    diff.status = DiffStatus::Shape;
    return diff;
  }
  forEachPairOfParts(
      context, a, b, [&](int64_t first, const StoredElements& x, const StoredElements& y) {
        addDifferences(context.device, x, y, toleranceOf(settings), first, diff.differences);
      });

  if (diff.differences.count > 0) {
    const auto firstOf = [&](const Tensor& tensor) {
      return elementAt(tensor.part(diff.differences.first, 1).bytes(context.progress),
                       tensor.dtype(), 0);
    };
    diff.status = DiffStatus::Values;
    diff.firstA = firstOf(a);
    diff.firstB = firstOf(b);
  } else if (a.dtype() != b.dtype() && settings.isOn(strictDTypeOption)) {
    diff.status = DiffStatus::DType;
  }
  return diff;
}

/// Adds what only B has, and what cannot be read in B alone.
void addEntriesOfB(const Dump& b, const EntryIndex& inA, bool pairsSoleTensors, DumpDiff& diff) {
  for (const Entry& entry : b.entries) {
    const auto inOther = inA.find(entry.name);
    if (isUnread(entry)) {
      if (inOther == inA.end() || !isUnread(*inOther->second)) {
        diff.notCompared.push_back(entry.name);
      }
    } else if (entry.tensor() != nullptr ? !pairsSoleTensors && !tensorOrNumber(inA, entry.name)
                                         : isMissedItem(entry, inA)) {
      diff.onlyInB.push_back(entry.name);
    }
  }
}

void writeTensorDiff(JsonWriter& json, const TensorDiff& diff) {
  static constexpr std::array<std::string_view, 4> statusNames{"equal", "dtype", "values", "shape"};
  json.beginObject();
  json.key("name").text(diff.name);
  json.key("dtype_a").text(nameOf(diff.a.dtype()));
  json.key("dtype_b").text(nameOf(diff.b.dtype()));
  json.key("shape_a").integers(diff.a.shape());
  json.key("shape_b").integers(diff.b.shape());
  json.key("status").text(statusNames.at(static_cast<size_t>(diff.status)));
  if (diff.status != DiffStatus::Shape) {
    json.key("count").integer(diff.differences.count);
    json.key("max_abs").number(diff.differences.maxAbsolute);
    json.key("max_rel").number(diff.differences.maxRelative);
  }
  if (diff.status == DiffStatus::Values) {
    json.key("first").integers(indexOfFlat(diff.differences.first, diff.a.shape()));
    writeElement(json.key("a"), diff.firstA);
    writeElement(json.key("b"), diff.firstB);
  }
  json.endObject();
}

}  // namespace

Tolerance toleranceOf(const Settings& settings) {
  return {settings.real(rtolOption), settings.real(atolOption)};
}

std::string TensorDiff::text() const {
  switch (status) {
    case DiffStatus::Shape:
      return fmt::format("shapes differ: {} and {}", shapeText(a.shape()), shapeText(b.shape()));
    case DiffStatus::DType:
      return fmt::format("dtypes differ: {} and {}", nameOf(a.dtype()), nameOf(b.dtype()));
    case DiffStatus::Values:
      return fmt::format("{} of {} {}, {}", grouped(differences.count), grouped(a.size()),
                         differences.count == 1 ? "differs" : "differ",
                         isFinite(differences.worstGap)
                             ? fmt::format("by up to {:.5g}", differences.worstGap)
                             : "with NaN or Inf");
    case DiffStatus::Equal:
      break;
  }
  return differences.maxAbsolute > 0 ? fmt::format("equal within {:.3g}", differences.maxAbsolute)
                                     : "equal";
}

int64_t DumpDiff::differingTensors() const {
  return std::ssize(tensors) - std::ranges::count(tensors, DiffStatus::Equal, &TensorDiff::status);
}

bool DumpDiff::equal() const {
  return differingTensors() == 0 && onlyInA.empty() && onlyInB.empty() && attributes.empty() &&
         notCompared.empty();
}

std::string DumpDiff::headline() const {
  const std::string all = counted(std::ssize(tensors), "tensor");
  std::vector<std::string> parts{
      differingTensors() == 0
          ? all + " equal"
          : fmt::format("{} of {} different", grouped(differingTensors()), all)};
  for (const auto& [names, side] : {std::pair{&onlyInA, 'A'}, {&onlyInB, 'B'}}) {
    if (!names->empty()) {
      parts.push_back(fmt::format("{} only in {}", grouped(std::ssize(*names)), side));
    }
  }
  if (!attributes.empty()) {
    parts.push_back(counted(std::ssize(attributes), "attribute") + " different");
  }
  if (!notCompared.empty()) {
    parts.push_back(fmt::format("{} not compared", grouped(std::ssize(notCompared))));
  }
  return listed(parts);
}

std::string DumpDiff::toJson() const {
  JsonWriter json = JsonWriter::report();
  json.key("equal").boolean(equal());
  json.key("only_in_a").texts(onlyInA);
  json.key("only_in_b").texts(onlyInB);
  json.key("attributes").texts(attributes);
  json.key("not_compared").texts(notCompared);
  json.key("tensors").beginArray();
  for (const TensorDiff& tensor : tensors) {
    writeTensorDiff(json, tensor);
  }
  json.endArray();
  return json.finish();
}

DumpDiff diffDumps(const Context& context, const Dump& a, const Dump& b, const Settings& settings) {
  const EntryIndex inA = entriesByName(a);
  const EntryIndex inB = entriesByName(b);
  const Tensor* solePartner = onlyTensorOf(a) != nullptr ? onlyTensorOf(b) : nullptr;

  DumpDiff diff;
  bool sharesAttribute = false;
  for (const Entry& entry : a.entries) {
    const auto* otherValue = contentNamed<Attribute>(inB, entry.name);
    const std::optional<Tensor> other = solePartner != nullptr && entry.tensor() != nullptr
                                            ? *solePartner
                                            : tensorOrNumber(inB, entry.name);
    const std::optional<Tensor> own = tensorOrNumber(inA, entry.name);
    if (isUnread(entry)) {
      diff.notCompared.push_back(entry.name);
    } else if (entry.attribute() != nullptr && otherValue != nullptr) {
      sharesAttribute = true;
      if (!sameAttribute(*entry.attribute(), *otherValue, toleranceOf(settings))) {
        diff.attributes.push_back(entry.name);
      }
    } else if (own && other) {
      diff.tensors.push_back(diffTensors(context, {entry.name, *own}, *other, settings));
    } else if (entry.tensor() != nullptr || isMissedItem(entry, inB)) {
      diff.onlyInA.push_back(entry.name);
    }
  }
  addEntriesOfB(b, inA, solePartner != nullptr, diff);
  if (diff.equal() && diff.tensors.empty() && !sharesAttribute) {
    fail("{} and {} hold no tensor, and no value of the same name, so nothing was compared.",
         a.source, b.source);
  }
  return diff;
}

double gapBetween(const Element& a, const Element& b) {
  const auto bitsOf = [](const Element& element) {
    return std::visit([](auto value) { return static_cast<int64_t>(value); }, element);
  };
  const Pairs rules{.aIsUnsigned = std::holds_alternative<uint64_t>(a),
                    .bIsUnsigned = std::holds_alternative<uint64_t>(b)};
  const PairVerdict verdict = std::holds_alternative<double>(a) || std::holds_alternative<double>(b)
                                  ? rules.judgeDoubles(toDouble(a), toDouble(b))
                                  : rules.judgeIntegers(bitsOf(a), bitsOf(b));
  return verdict.differs ? verdict.difference : 0;
}

Tensor differenceMap(const Context& context, const Tensor& a, const Tensor& b,
                     Tolerance tolerance) {
  requireMemory(a.size(), 2 * sizeof(double), "the map of differences");
  HostArray<double> map(a.size());
  forEachPairOfParts(context, a, b,
                     [&](int64_t first, const StoredElements& x, const StoredElements& y) {
                       const HostArray<double> part =
                           mapDifferences(context.device, x, y, tolerance).download(context.device);
                       std::ranges::copy(part, map.data() + first);
                     });
  return {DType::Float64, a.shape(), map};
}

}  // namespace batchscope::tensors
