#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/core/tensor.h"
#include "engine/formats/stream.h"

namespace batchscope::formats {

inline constexpr std::string_view npyMagic = "\x93NUMPY";

/// A NumPy type string, such as `<i8`.
struct NumpyType {
  char kind = 'V';
  int64_t count = 0;  ///< It counts the bytes of an item, or its characters for the kind U.
  bool bigEndian = false;

  static NumpyType parse(std::string_view descr);

  /// Returns the dtype, or nothing for a type that no tensor can have.
  std::optional<DType> dtype() const;
};

struct NpyHeader {
  std::string descr;  ///< It is empty for a structured dtype.
  bool fortranOrder = false;
  Shape shape;
  int64_t dataOffset = 0;
};

/// Reads from the start of an npy file of `size` bytes up to its data.
NpyHeader readNpyHeader(Stream& stream, int64_t size);

/// Returns all of an npy file that comes before its data. NumPy must have the dtype.
std::string npyHeaderOf(DType dtype, const Shape& shape);

bool numpyHas(DType dtype);

/// Returns a code such as "i8". NumPy must have the dtype.
std::string numpyCodeOf(DType dtype);

[[noreturn]] void failCutOff(int64_t expectedSize, int64_t size);

}  // namespace batchscope::formats
