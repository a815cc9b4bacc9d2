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

/// That of the sizes, and then also that of the times, if they crowd at the low end of a linear
/// one.
Qt::Orientations axesSuitingLogarithm(const profiling::Table& table);

}  // namespace batchscope::widgets
