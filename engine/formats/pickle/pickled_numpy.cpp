#include "engine/formats/pickle/pickled_numpy.h"

#include <algorithm>
#include <numeric>

#include "engine/core/element.h"
#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/formats/numpy/numpy_array.h"

namespace batchscope::formats {
namespace {

constexpr std::string_view otherDTypeOpening = "numpy.dtype(";

Global globalOfDescr(std::string_view descr) {
  const NumpyType type = NumpyType::parse(descr);
  const std::optional<DType> dtype = type.dtype();
  return {dtype && !type.bigEndian ? names::join("numpy", nameOf(*dtype))
                                   : fmt::format("{}{:.40})", otherDTypeOpening, descr)};
}

std::optional<std::string> descrOfGlobal(const Global& global) {
  const std::string_view name = global.name;
  if (name.starts_with(otherDTypeOpening)) {
    return std::string(
        name.substr(otherDTypeOpening.size(), name.size() - otherDTypeOpening.size() - 1));
  }
  const std::optional<DType> dtype = dtypeNamed(names::below(name, "numpy").value_or(""));
  return dtype && numpyHas(*dtype) ? std::optional(numpyCodeOf(*dtype)) : std::nullopt;
}

/// Returns the descr of a dtype argument. It is empty for a dtype that is not NumPy's own, such as
/// those of ml_dtypes.
std::string descrAt(const CallArguments& call, size_t index) {
  const auto* global = as<Global>(call.optional(index));
  return global != nullptr ? descrOfGlobal(*global).value_or("") : "";
}

Value arrayOfBytes(const NumpyArray& array, std::string_view descr, const CallArguments& call,
                   size_t dataIndex) {
  if (!array.isReadable()) {
    return call.reading.tree.add(skippedForDType(descr));
  }
  const SharedByteSource data = call.bytes(dataIndex);
  if (data->size() != array.byteCount()) {
    call.refuse();
  }
  if (!array.type.dtype()) {
    // Strings are read at once, where numbers wait until they are used.
    call.reading.reuse.count(data->size());
  }
  return array.toValue(streamOf(data, 0, data->size()), 0, call.reading);
}

/// Axis i of the result is axis `axes[i]` of what is stored.
void permuteAxes(NumpyArray& array, const Shape& axes, const CallArguments& call) {
  Shape identity(array.shape.size());
  std::iota(identity.begin(), identity.end(), 0);
  if (!std::ranges::is_permutation(axes, identity)) {
    call.refuse();
  }
  const NumpyArray stored = array;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    array.shape[axis] = stored.shape[axes[axis]];
    array.strides[axis] = stored.strides[axes[axis]];
  }
}

}  // namespace

Value makeNumpyDType(const CallArguments& call) {
  const auto* code = as<std::string>(call.optional(0));
  return call.reading.tree.add(globalOfDescr(code != nullptr ? *code : "V"));
}

void setNumpyByteOrder(Global& dtype, const List& state) {
  const std::optional<std::string> descr = descrOfGlobal(dtype);
  const auto* order = state.size() > 1 ? as<std::string>(state[1]) : nullptr;
  if (descr && order != nullptr && *order == ">") {
    dtype = globalOfDescr(">" + *descr);
  }
}

Value makeNumpyScalar(const CallArguments& call) {
  const std::string descr = descrAt(call, 0);
  const Value value = arrayOfBytes(NumpyArray(descr, {}, false), descr, call, 1);
  const auto* tensor = as<Tensor>(value);
  if (tensor == nullptr) {
    return value;
  }
  return std::visit(
      [&call]<class Number>(Number number) -> Value {
        if constexpr (std::is_same_v<Number, uint64_t>) {
          return number > INT64_MAX ? call.reading.tree.add(std::to_string(number))
                                    : Value(static_cast<int64_t>(number));
        } else {
          return number;
        }
      },
      elementAt(tensor->bytes(call.reading.progress), tensor->dtype(), 0));
}

Value makeArrayFromBuffer(const CallArguments& call) {
  const std::string descr = descrAt(call, 1);
  const std::string& order = call.get<std::string>(3);
  NumpyArray array(descr, call.sizes(2), order == "F");
  if (order == "K" && call.optional(4) != Value()) {
    permuteAxes(array, call.sizes(4), call);
  }
  return arrayOfBytes(array, descr, call, 0);
}

Value makeArrayFromState(const CallArguments& state) {
  // A subclass such as a masked array has more after these, or all of them one level down.
  const std::optional<Shape> shape = sizesIn(state.optional(1));
  if (!shape) {
    return state.reading.tree.add(Skipped{"this subclass of ndarray is not supported"});
  }
  const std::string descr = descrAt(state, 2);
  const Value order = state.optional(3);
  const NumpyArray array(descr, *shape, order == Value(true) || order == Value(int64_t{1}));
  if (array.type.kind != 'O') {
    return arrayOfBytes(array, descr, state, 4);
  }
  const List& items = state.get<List>(4);
  if (std::ssize(items) != checkedByteCount(DType::UInt8, *shape)) {
    state.refuse();
  }
  state.reading.budget->spend(std::ssize(items) * int64_t{sizeof(Node)});
  return nestItems(items, *shape, state.reading);
}

}  // namespace batchscope::formats
