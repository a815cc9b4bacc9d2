// Turns Python's objects into the values that a reader of a file would give.
#pragma once

#include "app/python/core/shared_object.h"
#include "engine/core/dump.h"
#include "engine/core/settings.h"

namespace batchscope::python {

/// Declares Array, Record and Skipped, in which Python describes what is no plain value.
void bindValues(nb::module_& module);

/// Returns a Python object as a dump. `adapt` is given each object that is not a plain value, list,
/// tuple or dict. It returns one of those, or an Array, a Record or a Skipped. The caller must hold
/// the GIL.
Dump dumpOfObject(const std::string& name, nb::handle object, const nb::callable& adapt,
                  const Settings& settings);

}  // namespace batchscope::python
