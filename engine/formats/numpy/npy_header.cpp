#include "engine/formats/numpy/npy_header.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace batchscope::formats {
namespace {

constexpr int64_t maxNpyHeaderBytes = int64_t{1} << 20;

struct NumpyKind {
  DType dtype;
  char kind;
};

constexpr std::array<NumpyKind, 12> numpyKinds{{
    {DType::Bool, 'b'},
    {DType::Int8, 'i'},
    {DType::Int16, 'i'},
    {DType::Int32, 'i'},
    {DType::Int64, 'i'},
    {DType::UInt8, 'u'},
    {DType::UInt16, 'u'},
    {DType::UInt32, 'u'},
    {DType::UInt64, 'u'},
    {DType::Float16, 'f'},
    {DType::Float32, 'f'},
    {DType::Float64, 'f'},
}};

[[noreturn]] void failBadHeader(std::string_view problem) {
  fail("has a damaged npy header: {}. Save it again with numpy.save.", problem);
}

/// Splits the inside of a Python literal at the separators that no quote or bracket encloses.
std::vector<std::string_view> splitLiteral(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  size_t start = 0;
  int64_t depth = 0;
  char quote = 0;
  for (size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    if (quote != 0) {
      index += letter == '\\' ? 1 : 0;
      quote = letter == quote ? '\0' : quote;
    } else if (letter == '\'' || letter == '"') {
      quote = letter;
    } else if (letter == '(' || letter == '[') {
      ++depth;
    } else if (letter == ')' || letter == ']') {
      --depth;
    } else if (letter == separator && depth == 0) {
      parts.push_back(trimmed(text.substr(start, index - start)));
      start = index + 1;
    }
  }
  if (const std::string_view last = trimmed(text.substr(start)); !last.empty()) {
    parts.push_back(last);
  }
  return parts;
}

std::string_view insideOf(std::string_view text, std::string_view openers) {
  if (text.size() < 2 || openers.find(text.front()) == std::string_view::npos) {
    failBadHeader(fmt::format("\"{:.40}\" should start with {}", printable(text), openers.front()));
  }
  return text.substr(1, text.size() - 2);
}

Shape parseShape(std::string_view tuple) {
  Shape shape;
  for (std::string_view part : splitLiteral(insideOf(tuple, "("), ',')) {
    // Python 2 wrote its long integers as 3L.
    part.remove_suffix(part.ends_with('L') ? 1 : 0);
    const std::optional<int64_t> length = parseInteger(part);
    if (!length) {
      failBadHeader(fmt::format("the shape holds \"{:.40}\"", printable(part)));
    }
    shape.push_back(*length);
  }
  return shape;
}

NpyHeader parseHeaderDict(std::string_view text) {
  const std::vector<std::string_view> items = splitLiteral(insideOf(trimmed(text), "{"), ',');
  const auto valueOf = [&items](std::string_view key) {
    for (const std::string_view item : items) {
      const std::vector<std::string_view> pair = splitLiteral(item, ':');
      if (pair.size() == 2 && insideOf(pair[0], "'\"") == key) {
        return pair[1];
      }
    }
    failBadHeader(fmt::format("it has no {}", key));
  };

  const std::string_view descr = valueOf("descr");
  const std::string_view order = valueOf("fortran_order");
  if (order != "True" && order != "False") {
    failBadHeader("fortran_order is neither True nor False");
  }
  return {.descr = std::string(descr.starts_with('[') ? "" : insideOf(descr, "'\"")),
          .fortranOrder = order == "True",
          .shape = parseShape(valueOf("shape"))};
}

}  // namespace

NumpyType NumpyType::parse(std::string_view descr) {
  const bool bigEndian = descr.starts_with('>');
  descr.remove_prefix(std::min(descr.find_first_not_of("<>|="), descr.size()));
  if (descr.empty()) {
    return {};
  }
  return {descr.front(), parseInteger(descr.substr(1)).value_or(0), bigEndian};
}

std::optional<DType> NumpyType::dtype() const {
  for (const NumpyKind& known : numpyKinds) {
    if (known.kind == kind && sizeOf(known.dtype) == count) {
      return known.dtype;
    }
  }
  return std::nullopt;
}

NpyHeader readNpyHeader(Stream& stream, int64_t size) {
  int64_t offset = 0;
  const auto take = [&](int64_t count) {
    if (offset + count > size) {
      fail(
          "is cut off in its header: it has {} bytes, and should have over {}. Copy or save it "
          "again.",
          size, offset + count);
    }
    offset += count;
    return stream.readString(count);
  };

  const std::string start = take(8);
  if (!start.starts_with(npyMagic)) {
    failBadHeader("it does not start as an npy file does");
  }
  const int version = static_cast<uint8_t>(start[6]);
  if (version < 1 || version > 3) {
    failBadHeader(fmt::format("there is no npy version {}", version));
  }
  const int64_t length =
      version == 1 ? littleEndian<uint16_t>(take(2), 0) : littleEndian<uint32_t>(take(4), 0);
  if (length > maxNpyHeaderBytes) {
    failBadHeader(fmt::format("it has {} bytes, and the limit is {}", length, maxNpyHeaderBytes));
  }

  NpyHeader header = parseHeaderDict(take(length));
  header.dataOffset = offset;
  return header;
}

std::string npyHeaderOf(DType dtype, const Shape& shape) {
  constexpr size_t preambleBytes = 10;
  constexpr size_t alignment = 64;

  std::string dict = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 sizeOf(dtype) == 1 ? '|' : '<', numpyCodeOf(dtype),
                                 fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  dict.append(alignment - 1 - (preambleBytes + dict.size()) % alignment, ' ');
  dict += '\n';

  std::string header(npyMagic);
  header += {1, 0, static_cast<char>(dict.size() % 256), static_cast<char>(dict.size() / 256)};
  return header + dict;
}

bool numpyHas(DType dtype) {
  return std::ranges::count(numpyKinds, dtype, &NumpyKind::dtype) > 0;
}

std::string numpyCodeOf(DType dtype) {
  return fmt::format("{}{}", std::ranges::find(numpyKinds, dtype, &NumpyKind::dtype)->kind,
                     sizeOf(dtype));
}

void failCutOff(int64_t expectedSize, int64_t size) {
  fail("is cut off: it should have {} bytes, and has {}. Copy or save it again.", expectedSize,
       size);
}

}  // namespace batchscope::formats
