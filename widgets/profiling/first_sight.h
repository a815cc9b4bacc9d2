#pragma once

// What to show of a profile until the user chooses.

#include "widgets/profiling/profiling_state.h"

namespace batchscope::widgets {

/// All curves of a table if they are few, else a long one.
ProfilePlace openingPlaceIn(const profiling::Survey& survey, int64_t number);

/// In a table with many points and long times.
ProfilePlace openingPlace(const profiling::Survey& survey);

/// The same table and curves in a profile that was read again, as far as it has them.
ProfilePlace samePlace(const ProfilePlace& place, const profiling::Table& table,
                       const profiling::Survey& survey);

/// Whether the sizes, and then also the times, crowd at the low end of a linear axis.
bool suitsLogarithm(const profiling::Table& table, Qt::Orientation axis);

}  // namespace batchscope::widgets
