#pragma once

// These readers of datasets do without Arrow. Their Errors need not name the file.

#include "engine/core/settings.h"
#include "engine/formats/dataset/row_file.h"
#include "engine/formats/input.h"

namespace batchscope::formats {

/// Reads JSON Lines, which may be compressed with gzip or zstd. Each line that is not blank is a
/// row.
SharedRowFile openJsonLines(SharedByteSource input, const Settings& settings);

inline constexpr std::string_view megatronMagic{"MMIDIDX\0\0", 9};

/// Reads Megatron's indexed dataset. Each of its sequences is a row.
SharedRowFile openMegatron(SharedByteSource index, SharedByteSource tokens);

/// Returns whether a file is the npy file of pickled dicts in which NeMo keeps packed rows.
bool holdsPickledPacks(const ByteSource& input);

SharedRowFile openPickledPacks(const SharedByteSource& input, const Settings& settings,
                               Progress& progress);

bool startsAsLlmC(std::string_view head);

/// Reads a file of llm.c, or bare ids of the type that --token-dtype gives or that they show. A row
/// ends after each run of one of `eosIds`, if those are found near the start. Otherwise the rows
/// are windows of one length.
SharedRowFile openTokenStream(const SharedByteSource& input, const Settings& settings,
                              std::vector<int64_t> eosIds);

}  // namespace batchscope::formats
