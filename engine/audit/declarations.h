#pragma once

#include "engine/core/options.h"

namespace batchscope::audit {

inline constexpr Option reportOption{
    .name = "output",
    .help = "Write the report to this .jsonl file",
    .valueName = "FILE",
    .shortName = 'o',
};

inline constexpr Option filesFromOption{
    .name = "files-from",
    .help = "Also take the paths in this file, one on a line; - is standard input",
    .valueName = "LIST",
};

inline constexpr Option resumeOption{
    .name = "resume",
    .type = OptionType::Switch,
    .help =
        "Keep what the report holds, and check only the files that it lacks or that have changed",
};

inline constexpr Option shardOption{
    .name = "shard",
    .help = "Take only part I of N of the steps, counting from 0",
    .valueName = "I/N",
};

inline constexpr Option jobsOption{
    .name = "jobs",
    .type = OptionType::Integer,
    .help = "How many files to check at a time; without it, one for each core",
    .least = 1,
    .most = 1024,
};

inline constexpr Option listOption{
    .name = "list",
    .type = OptionType::Switch,
    .help = "Only print the sorted files, for --files-from",
};

}  // namespace batchscope::audit
