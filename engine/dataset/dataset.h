#pragma once

// What is said of a dataset as a whole. engine/scan reads one, and has the other areas check its
// rows.

#include "engine/area/area.h"

namespace batchscope::dataset {

inline constexpr Option rowsOption{
    .name = "rows",
    .label = "Rows",
    .help =
        "Take only the rows from A up to B, counted from 0 and without B. Either may be left out",
    .valueName = "A:B",
    .unsetLabel = "all",
};

/// Its end leaves room to add a count of rows.
inline constexpr IndexRange allRows{0, INT64_MAX / 2};

/// Returns the rows that --rows names, or all. Throws Error for a text that is no such range.
IndexRange chosenRows(const Settings& settings);

namespace rules {

extern const Rule duplicates;
extern const Rule sharedSamples;
extern const Rule noSeparator;
extern const Rule filesMissing;
extern const Rule filesDisagree;

}  // namespace rules

const Area& area();

}  // namespace batchscope::dataset
