#pragma once

// What the name of a column says about it, in a table of lengths.

#include <initializer_list>
#include <string_view>

namespace batchscope::plan {

/// Returns whether any word of a column's name is one of these.
bool hasAnyWord(std::string_view column, std::initializer_list<std::string_view> wanted);

bool namesLength(std::string_view column);

/// Returns whether a column is an index of the rows. pandas gives its index no name, and calls it
/// "Unnamed: 0" once it has read it back.
bool namesIndex(std::string_view column);

/// Returns whether a column counts the sequences of each length. "token count" is a length, and a
/// pivot table's "Count of length" is not.
bool namesCounts(std::string_view column);

/// Returns whether a column has a name, such as "size", that means a count in some tables and
/// something else in others.
bool mayNameCounts(std::string_view column);

}  // namespace batchscope::plan
