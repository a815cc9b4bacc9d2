#include "app/python/core/pyarrow.h"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "engine/core/error.h"
#include "engine/formats/arrow/arrow_rows.h"
#include "engine/formats/arrow/module_loader.h"

namespace batchscope::python {
namespace {

constexpr const char* arrowHelpers = "batchscope._arrow";

/// Returns `work()`, which may use Python. A Python exception becomes a runtime_error with the same
/// message, which is how the engine expects Arrow to fail.
template <class Work>
auto inPython(const Work& work) {
  const nb::gil_scoped_acquire gil;
  try {
    return work();
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) {
      throw;
    }
    throw std::runtime_error(nb::str(error.value()).c_str());
  }
}

/// Takes over what a capsule of Arrow's interface holds.
template <class Struct>
void moveOutOf(const nb::object& capsule, const char* name, Struct& target) {
  auto* held = static_cast<Struct*>(nb::cast<nb::capsule>(capsule).data(name));
  target = *held;
  held->release = nullptr;
}

class PyarrowFile final : public formats::ArrowFile {
 public:
  explicit PyarrowFile(SharedObject source) : source_(std::move(source)) {}

  void describe(ArrowSchema& schema) const override {
    inPython([&] {
      moveOutOf(source_->attr("schema").attr("__arrow_c_schema__")(), "arrow_schema", schema);
    });
  }

  std::vector<formats::ArrowPiece> pieces() const override {
    std::vector<formats::ArrowPiece> all;
    for (const auto& [rows, bytes] : inPython([&] {
           return nb::cast<std::vector<std::pair<int64_t, int64_t>>>(source_->attr("pieces"));
         })) {
      all.push_back({rows, bytes});
    }
    return all;
  }

  void read(const formats::ArrowReading& reading, ArrowArrayStream& stream) const override {
    inPython([&] {
      const nb::object reader = source_->attr("read")(reading.firstPiece, reading.pieces,
                                                      reading.columns, reading.valuesPerBatch);
      moveOutOf(reader.attr("__arrow_c_stream__")(), "arrow_array_stream", stream);
    });
  }

 private:
  SharedObject source_;
};

void openWithPyarrow(const formats::ArrowInput& input, bool isParquet,
                     std::unique_ptr<formats::ArrowFile>& file) {
  inPython([&] {
    const nb::object readAll = nb::cpp_function([input] {
      std::string bytes(input.size, '\0');
      input.read(0, std::as_writable_bytes(std::span(bytes)));
      return nb::bytes(bytes.data(), bytes.size());
    });
    file = std::make_unique<PyarrowFile>(
        share(nb::module_::import_(arrowHelpers)
                  .attr("open_file")(nb::bytes(input.name.data(), input.name.size()), input.size,
                                     readAll, isParquet)));
  });
}

formats::OpenArrowFile& findPyarrow() {
  try {
    inPython([] { nb::module_::import_(arrowHelpers); });
  } catch (const std::runtime_error& error) {
    fail("is read with pyarrow, which cannot be imported: {}. Run: pip install 'pyarrow>=15'",
         error.what());
  }
  return openWithPyarrow;
}

}  // namespace

void readFilesWithPyarrow() {
  formats::useOtherArrow(findPyarrow);
}

formats::SharedRowFile rowsOfSource(const std::string& name, nb::handle source) {
  const auto bytes = nb::cast<int64_t>(source.attr("size"));
  return formats::rowsOfArrowFile({name, "arrow", bytes}, [shared = share(nb::borrow(source))] {
    return std::make_unique<PyarrowFile>(shared);
  });
}

}  // namespace batchscope::python
