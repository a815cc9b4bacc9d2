#pragma once

// The readers of datasets and of tables share these helpers for Arrow's C interface.

#include <map>
#include <optional>
#include <string_view>

#include "engine/core/error.h"
#include "engine/formats/arrow/c_interface.h"
#include "kernels/common/dtype.h"

namespace batchscope::formats {

/// Returns `work()`, and turns what the module throws into an Error.
template <class Work>
auto throughModule(const Work& work) {
  try {
    return work();
  } catch (const Error&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw Error(error.what());
  }
}

/// Throws Error with the stream's own words, unless `status` says that a call of it has succeeded.
inline void requireSuccess(ArrowArrayStream& stream, int status) {
  if (status != 0) {
    const char* reason = stream.get_last_error(&stream);
    throw Error(reason != nullptr ? reason : systemReason(status));
  }
}

/// Returns the type that one of Arrow's format strings names, if it is that of a number.
inline std::optional<DType> numberTypeNamed(std::string_view format) {
  static const std::map<std::string_view, DType> types{
      {"b", DType::Bool},   {"c", DType::Int8},    {"C", DType::UInt8},   {"s", DType::Int16},
      {"S", DType::UInt16}, {"i", DType::Int32},   {"I", DType::UInt32},  {"l", DType::Int64},
      {"L", DType::UInt64}, {"e", DType::Float16}, {"f", DType::Float32}, {"g", DType::Float64}};
  const auto type = types.find(format);
  return type != types.end() ? std::optional(type->second) : std::nullopt;
}

inline bool bitAt(const void* bits, int64_t index) {
  return (static_cast<const uint8_t*>(bits)[index / 8] >> (index % 8) & 1) != 0;
}

inline bool mayHoldNulls(const ArrowArray& array) {
  return array.null_count != 0 && array.buffers[0] != nullptr;
}

inline bool isNullAt(const ArrowArray& array, int64_t index) {
  return mayHoldNulls(array) && !bitAt(array.buffers[0], array.offset + index);
}

}  // namespace batchscope::formats
