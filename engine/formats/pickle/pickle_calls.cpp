#include "engine/formats/pickle/pickle_calls.h"

#include <map>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/formats/pickle/pickled_numpy.h"
#include "engine/formats/pickle/torch_file.h"
#include "engine/formats/pickle/torch_tensor.h"
#include "engine/formats/pickle/torch_wrappers.h"

namespace batchscope::formats {
namespace {

Value firstArgument(const CallArguments& call) {
  if (call.values.empty()) {
    call.refuse();
  }
  return call.values.front();
}

Value makeEmptyDict(const CallArguments& call) {
  return call.reading.tree.add(Dict());
}

Value makeOrderedDict(const CallArguments& call) {
  Dict dict;
  if (!call.values.empty()) {
    const List& pairs = call.get<List>(0);
    call.reading.budget->spend(std::ssize(pairs) * int64_t{sizeof(Dict::value_type)});
    for (const Value& item : pairs) {
      const List* pair = as<List>(item);
      if (pair == nullptr || pair->size() != 2) {
        call.refuse();
      }
      dict.emplace_back(pair->front(), pair->back());
    }
  }
  return call.reading.tree.add(std::move(dict));
}

/// Python 3 appends a deque's items after this call, while Python 2 passes them as its argument.
Value makeDeque(const CallArguments& call) {
  return call.reading.tree.add(call.values.empty() ? List() : call.get<List>(0));
}

Value makeSet(const CallArguments& call) {
  return call.values.empty() ? call.reading.tree.add(List()) : call.values.front();
}

Value makeBytes(const CallArguments& call) {
  return call.reading.tree.add(
      ByteString{call.values.empty() ? inputFromMemory(call.fileName, {}) : call.bytes(0)});
}

Value makeDevice(const CallArguments& call) {
  std::string name = call.get<std::string>(0).substr(0, 100);
  if (call.optional(1) != Value()) {
    name += fmt::format(":{}", call.size(1));
  }
  return call.reading.tree.add(std::move(name));
}

/// Makes a tensor that is of a subclass, or that has attributes of its own.
Value makeFromType(const CallArguments& call) {
  if (call.get<Global>(0).name == call.callee) {
    call.refuse();
  }
  if (call.get<Global>(0).name == "torch._utils._rebuild_wrapper_subclass") {
    return unwrapSubclass(call, call.get<List>(2), call.optional(3));
  }
  return interpretCall(call.values[0], call.get<List>(2), call.fileName, call.reading);
}

const std::map<std::string_view, Value (*)(const CallArguments&)>& knownCalls() {
  static const std::map<std::string_view, Value (*)(const CallArguments&)> calls{
      {"torch._utils._rebuild_tensor", rebuildTensor},
      {"torch._utils._rebuild_tensor_v2", rebuildTensor},
      {"torch._utils._rebuild_tensor_v3", rebuildTensorOfDType},
      {"torch._utils._rebuild_parameter", firstArgument},
      {"torch._utils._rebuild_parameter_with_state", firstArgument},
      {"torch._tensor._rebuild_from_type_v2", makeFromType},
      {"torch._utils._rebuild_meta_tensor_no_storage", skipMetaTensor},
      {"torch._utils._rebuild_nested_tensor", rebuildStridedNested},
      {"tensordict._reductions._rebuild_tensordict_files_consolidated", rebuildConsolidated},
      {"torch.storage._load_from_bytes", loadStorageFromBytes},
      {"torch.Size", firstArgument},
      {"torch.device", makeDevice},
      {"collections.OrderedDict", makeOrderedDict},
      {"collections.defaultdict", makeEmptyDict},
      {"collections.deque", makeDeque},
      {"builtins.set", makeSet},
      {"builtins.frozenset", makeSet},
      {"builtins.bytes", makeBytes},
      {"builtins.bytearray", makeBytes},
      {"_codecs.encode", makeBytes},
      {"numpy.dtype", makeNumpyDType},
      {"numpy._core.multiarray.scalar", makeNumpyScalar},
      {"numpy._core.numeric._frombuffer", makeArrayFromBuffer},
  };
  return calls;
}

}  // namespace

Global globalNamed(std::string_view module, std::string_view name) {
  constexpr size_t longestName = 1000;
  std::string present(module.substr(0, longestName));
  if (module == "__builtin__") {
    present = "builtins";
  } else if (module == "copy_reg") {
    present = "copyreg";
  } else if (module == "numpy.core" || names::below(module, "numpy.core")) {
    present.insert(present.find("core"), "_");
  }
  return {repairUtf8(names::join(present, name.substr(0, longestName)))};
}

Value interpretCall(const Value& callee, const List& arguments, const std::string& fileName,
                    Reading& reading) {
  std::string name = "<callable>";
  if (const auto* global = as<Global>(callee)) {
    name = global->name;
    if (const auto known = knownCalls().find(name); known != knownCalls().end()) {
      const CallArguments call{name, arguments, fileName, reading};
      call.countAsUsed();
      return known->second(call);
    }
  } else if (const auto* maker = as<Record>(callee)) {
    name = maker->className;
  }
  const int64_t copied = std::ssize(arguments) * int64_t{sizeof(Value)} + std::ssize(name);
  reading.budget->spend(copied);
  reading.reuse.count(copied);
  return reading.tree.add(Record{std::move(name), arguments});
}

void giveState(const Value& object, const Value& state, const std::string& fileName,
               Reading& reading) {
  const List* parts = as<List>(state);
  if (auto* record = as<Record>(object)) {
    // An array is a record only until its state says what it holds.
    if (record->className == "numpy._core.multiarray._reconstruct" && parts != nullptr) {
      const CallArguments call{"an array's state", *parts, fileName, reading};
      call.countAsUsed();
      const Value array = makeArrayFromState(call);
      std::get<Node*>(object)->content = Alias{array};
    } else {
      record->state = state;
    }
  } else if (auto* global = as<Global>(object); global != nullptr && parts != nullptr) {
    setNumpyByteOrder(*global, *parts);
  }
}

}  // namespace batchscope::formats
