#pragma once

#include <functional>

#include "engine/formats/pickle/pickle_cursor.h"
#include "engine/formats/reading.h"

namespace batchscope::formats {

/// Gives the value that a persistent id stands for.
using PersistentLookup = std::function<Value(const Value& id)>;

/// Reads one pickle of protocol 2 to 5 as plain data. Nothing that it names is ever run.
Value readPickle(PickleCursor& cursor, Reading& reading, const PersistentLookup& lookUp = nullptr);

}  // namespace batchscope::formats
