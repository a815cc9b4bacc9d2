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
  int64_t count = 0;  ///< bytes; for the kind U, characters
  bool bigEndian = false;

  static NumpyType parse(std::string_view descr);

  /// Nothing for the kinds that are no tensors.
  std::optional<DType> dtype() const;
};

struct NpyHeader {
  std::string descr;  ///< empty for a structured dtype
  bool fortranOrder = false;
  Shape shape;
  int64_t dataOffset = 0;
};

/// Reads from the start of an npy file of `size` bytes up to its data.
NpyHeader readNpyHeader(Stream& stream, int64_t size);

/// All that comes before the data. NumPy must have the dtype.
std::string npyHeaderOf(DType dtype, const Shape& shape);

bool numpyHas(DType dtype);

/// "i8", for a dtype that NumPy has.
std::string numpyCodeOf(DType dtype);

[[noreturn]] void failCutOff(int64_t expectedSize, int64_t size);

}  // namespace batchscope::formats
