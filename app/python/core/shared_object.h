#pragma once

#include <nanobind/nanobind.h>

#include <memory>

namespace batchscope::python {

namespace nb = nanobind;

/// A Python object that any thread may copy and drop. Only its use needs the GIL.
using SharedObject = std::shared_ptr<const nb::object>;

inline SharedObject share(nb::object object) {
  return {new nb::object(std::move(object)), [](const nb::object* held) {
            const nb::gil_scoped_acquire gil;
            delete held;
          }};
}

}  // namespace batchscope::python
