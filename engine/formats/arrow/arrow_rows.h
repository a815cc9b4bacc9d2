#pragma once

#include "engine/core/settings.h"
#include "engine/formats/arrow/module_interface.h"
#include "engine/formats/dataset/row_file.h"
#include "engine/formats/input.h"

namespace batchscope::formats {

inline bool startsAsParquet(std::string_view head) {
  return head.starts_with("PAR1");
}

/// Returns whether some bytes start as a file of Arrow, or as its stream of messages.
inline bool startsAsArrow(std::string_view head) {
  // A message opens with its length, which is a multiple of 8.
  return head.starts_with("ARROW1") || (head.starts_with("\xff\xff\xff\xff") && head.size() >= 8 &&
                                        head[4] % 8 == 0 && head[7] == 0);
}

using MakeArrowFile = std::function<std::unique_ptr<ArrowFile>()>;

/// Returns the rows of whatever `make` opens, and adds its columns to the description.
SharedRowFile rowsOfArrowFile(RowFileInfo described, MakeArrowFile make);

/// Opens a file of Parquet or Arrow through the Arrow module. Its Errors need not name the file.
SharedRowFile openWithArrow(const SharedByteSource& input, const Settings& settings);

}  // namespace batchscope::formats
