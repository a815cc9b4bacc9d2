#pragma once

// These functions pick what to show of a profile until the user chooses.

#include "widgets/profiling/profiling_state.h"

namespace batchscope::widgets {

/// Returns a place with all curves of a table if they are few, or else with one long curve.
ProfilePlace openingPlaceIn(const profiling::Survey& survey, int64_t number);

/// Returns the opening place of the table that ranks highest by its many points and long times.
ProfilePlace openingPlace(const profiling::Survey& survey);

/// Finds the same table and curves in a profile that was read again, as far as it still has them.
ProfilePlace samePlace(const ProfilePlace& place, const profiling::Table& table,
                       const profiling::Survey& survey);

/// Returns the axes that should be logarithmic. That of the sizes is if they would crowd at the low
/// end of a linear one. That of the times is too if they also span more than a factor of 5.
Qt::Orientations axesSuitingLogarithm(const profiling::Table& table);

}  // namespace batchscope::widgets
