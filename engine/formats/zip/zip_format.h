#pragma once

// The zip reader and the zip writer share these constants.

#include <cstdint>
#include <string_view>

namespace batchscope::formats::zip {

inline constexpr std::string_view localHeaderMagic = "PK\3\4";
inline constexpr std::string_view directoryEntryMagic = "PK\1\2";
inline constexpr std::string_view endRecordMagic = "PK\5\6";
inline constexpr std::string_view endRecord64Magic = "PK\6\6";
inline constexpr std::string_view locator64Magic = "PK\6\7";

/// A 32-bit field that holds this has its real value in the zip64 extra field.
inline constexpr uint32_t seeZip64 = 0xffffffff;
inline constexpr uint16_t zip64ExtraId = 1;

inline constexpr uint16_t stored = 0;
inline constexpr uint16_t deflated = 8;

}  // namespace batchscope::formats::zip
