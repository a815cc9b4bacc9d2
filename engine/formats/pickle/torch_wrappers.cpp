#include "engine/formats/pickle/torch_wrappers.h"

#include <algorithm>
#include <map>

#include "engine/core/error.h"
#include "engine/core/names.h"

namespace batchscope::formats {
namespace {

constexpr std::string_view jaggedClass = "torch.nested._internal.nested_tensor._rebuild_njt";

/// Returns the attributes of an object. A class with __slots__ has a pair of dicts as its state.
Dict attributesIn(const Value& state) {
  const List* pair = as<List>(state);
  Dict attributes;
  for (const Value& part : pair != nullptr && pair->size() == 2 ? *pair : List{state}) {
    if (const Dict* dict = as<Dict>(part)) {
      attributes.insert(attributes.end(), dict->begin(), dict->end());
    }
  }
  return attributes;
}

/// Returns whether a DTensor's ranks each hold only a summand of its values.
bool isPartial(const Value& spec) {
  const auto* record = as<Record>(spec);
  const List* placements = record != nullptr
                               ? as<List>(valueAt(record->state.value_or(Value()), "placements"))
                               : nullptr;
  return placements != nullptr && std::ranges::any_of(*placements, [](const Value& placement) {
           const auto* kind = as<Record>(placement);
           return kind != nullptr && kind->className.ends_with("Partial");
         });
}

Value localPartOf(const Value& attributes, const Shape& whole, Reading& reading) {
  const Value local = valueAt(attributes, "_local_tensor");
  if (isPartial(valueAt(attributes, "_spec"))) {
    return reading.tree.add(Skipped{"a partial DTensor holds only one rank's summand"});
  }
  const std::string note = "A sharded DTensor is read as the part that its rank holds.";
  if (const auto* tensor = as<Tensor>(local); tensor != nullptr && tensor->shape() != whole &&
                                              std::ranges::count(reading.notes, note) == 0) {
    reading.notes.push_back(note);
  }
  return local;
}

Value jaggedOf(const std::map<std::string, Value>& parts, Tree& tree) {
  Dict arguments;
  for (const auto& [name, part] : parts) {
    arguments.emplace_back(tree.add(name), part);
  }
  return tree.add(Record{std::string(jaggedClass), {tree.add(std::move(arguments))}});
}

/// Turns the description of a consolidated TensorDict into dicts of tensors.
class ConsolidatedReader {
 public:
  explicit ConsolidatedReader(const CallArguments& call)
      : call_(call), tree_(call.reading.tree), buffer_(call.get<Tensor>(1)) {
    if (buffer_.dtype() != DType::UInt8) {
      call.refuse();
    }
  }

  Value read(const Value& description, int depth) {
    if (depth > maxNesting) {
      failTooDeep();
    }
    Dict contents = leavesOf(dictOf(valueAt(description, "leaves")));
    for (const auto& [key, value] : dictOf(description)) {
      const std::string& name = nameIn(key);
      if (name == "non_tensors") {
        for (const auto& [plainKey, plain] : dictOf(value)) {
          contents.emplace_back(plainKey, itemsOf(plain).optional(0));
        }
      } else if (name != "leaves" && name != "cls" && name != "cls_metadata") {
        contents.emplace_back(key, read(value, depth + 1));
      }
    }
    return tree_.add(std::move(contents));
  }

 private:
  const Dict& dictOf(const Value& value) const {
    const Dict* dict = as<Dict>(value);
    if (dict == nullptr) {
      call_.refuse();
    }
    call_.reading.reuse.count((std::ssize(*dict) + 1) * int64_t{sizeof(Node)});
    return *dict;
  }

  const std::string& nameIn(const Value& key) const {
    const auto* name = as<std::string>(key);
    if (name == nullptr) {
      call_.refuse();
    }
    call_.reading.reuse.count(std::ssize(*name));
    return *name;
  }

  CallArguments itemsOf(const Value& tuple) const {
    const List* items = as<List>(tuple);
    if (items == nullptr) {
      call_.refuse();
    }
    return {call_.callee, *items, call_.fileName, call_.reading};
  }

  /// A jagged tensor is two or three leaves, with keys such as <NJT_VALUES>input_ids. Its offsets
  /// come last.
  Dict leavesOf(const Dict& leaves) {
    Dict tensors;
    std::map<std::string, Value> jagged;
    for (const auto& [key, leaf] : leaves) {
      const std::string& name = nameIn(key);
      const Value tensor = viewOf(itemsOf(leaf));
      if (name.starts_with("<NJT_VALUES>")) {
        jagged["values"] = tensor;
      } else if (name.starts_with("<NJT_LENGTHS>")) {
        jagged["lengths"] = tensor;
      } else if (name.starts_with("<NJT_OFFSETS>")) {
        jagged["offsets"] = tensor;
        tensors.emplace_back(tree_.add(name.substr(name.find('>') + 1)),
                             jaggedOf(std::exchange(jagged, {}), tree_));
      } else {
        tensors.emplace_back(key, tensor);
      }
    }
    return tensors;
  }

  /// A leaf is its dtype, its shape, and the bytes of the buffer at which it starts and stops.
  Value viewOf(const CallArguments& leaf) {
    leaf.countAsUsed();
    const std::string& typeName = leaf.get<std::string>(0);
    const std::optional<DType> dtype = dtypeNamed(names::lastPart(typeName));
    if (!dtype) {
      return tree_.add(Skipped{fmt::format("{:.40} is not supported", typeName)});
    }
    const Shape shape = leaf.sizes(1);
    const int64_t bytes = checkedByteCount(*dtype, shape);
    if (leaf.size(3) > buffer_.size() || bytes > leaf.size(3) - leaf.size(2)) {
      fail(
          "is damaged: a tensor of shape {} reaches outside its TensorDict's {} bytes. Save it "
          "again.",
          shapeText(shape), buffer_.size());
    }
    // The copy aligns the elements, which the buffer packs at multiples of 8 bytes.
    const auto load = [buffer = buffer_, start = leaf.size(2), bytes,
                       budget = call_.reading.budget](Progress& progress) {
      const Bytes part = buffer.part(start, bytes).bytes(progress);
      budget->spend(bytes);
      return Bytes::copyOf(part);
    };
    return tree_.add(Tensor(*dtype, shape, load).withDevice(buffer_.device()));
  }

  const CallArguments& call_;
  Tree& tree_;
  Tensor buffer_;
};

}  // namespace

Value unwrapSubclass(const CallArguments& call, const List& wrapperArguments, const Value& state) {
  const CallArguments wrapper{call.callee, wrapperArguments, call.fileName, call.reading};
  Tree& tree = call.reading.tree;
  const Value attributes = tree.add(attributesIn(state));
  call.reading.reuse.count(std::ssize(*as<Dict>(attributes)) * int64_t{sizeof(Dict::value_type)});
  const Shape shape = wrapper.sizes(2);
  if (valueIfAny(attributes, "_local_tensor")) {
    return localPartOf(attributes, shape, call.reading);
  }

  // A subclass that wraps just one tensor of its own shape and dtype, as AsyncCollectiveTensor
  // does, has the values of that tensor.
  List inner;
  for (const auto& [name, value] : *as<Dict>(attributes)) {
    if (as<Tensor>(value) != nullptr) {
      inner.push_back(value);
    }
  }
  const Tensor* only = inner.size() == 1 ? as<Tensor>(inner.front()) : nullptr;
  if (only != nullptr && only->shape() == shape &&
      only->dtype() == dtypeNamed(names::lastPart(wrapper.get<Global>(1).name))) {
    return inner.front();
  }
  return tree.add(Record{.className = wrapper.get<Global>(0).name, .state = attributes});
}

Value skipMetaTensor(const CallArguments& call) {
  return call.reading.tree.add(Skipped{"it was on the meta device, and so has no values"});
}

Value rebuildStridedNested(const CallArguments& call) {
  Tree& tree = call.reading.tree;
  const Tensor& sizes = call.get<Tensor>(1);
  const Tensor& strides = call.get<Tensor>(2);
  if (sizes.rank() != 2 || sizes.shape().back() != 1) {
    return tree.add(Record{std::string(call.callee), call.values});
  }
  return jaggedOf({{"values", call.optional(0)},
                   {"lengths", tree.add(sizes.reshaped({sizes.size()}))},
                   {"strides", tree.add(strides.reshaped({strides.size()}))},
                   {"offsets", call.optional(3)}},
                  tree);
}

Value rebuildConsolidated(const CallArguments& call) {
  return ConsolidatedReader(call).read(call.optional(0), 0);
}

}  // namespace batchscope::formats
