// The module batchscope._core. Its names are described in _core.pyi.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "app/python/core/call.h"
#include "app/python/core/pyarrow.h"
#include "app/python/core/values.h"
#include "engine/core/text.h"
#include "engine/core/version.h"

namespace batchscope::python {
namespace {

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

/// A path need not be UTF-8, so Python gives it as bytes.
std::vector<std::string> stringsOfBytes(const std::vector<nb::bytes>& all) {
  std::vector<std::string> strings;
  strings.reserve(all.size());
  for (const nb::bytes& bytes : all) {
    strings.emplace_back(bytes.c_str(), bytes.size());
  }
  return strings;
}

nb::list tensorsOfCall(const Call& call) {
  Progress progress;
  nb::list all;
  for (const auto& [name, tensor] : call.host().tensors) {
    const Bytes bytes = tensor.bytes(progress);
    all.append(nb::make_tuple(name, nameOf(tensor.dtype()), tensor.shape(),
                              nb::bytearray(bytes.data(), bytes.size())));
  }
  return all;
}

std::vector<std::string> printableAll(std::vector<std::string> texts) {
  std::ranges::transform(texts, texts.begin(), printable);
  return texts;
}

int runMain(const std::vector<nb::bytes>& arguments) {
  std::vector<std::string> words = stringsOfBytes(arguments);
  std::vector<char*> pointers(words.size());
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  const nb::gil_scoped_release released;
  return cli::runCommandLine(pointers);
}

void bindErrors(nb::module_& module) {
  PyObject* type = PyErr_NewExceptionWithDoc(
      "batchscope.Error",
      "The input or a setting cannot be used. The message says why, and what to do.",
      PyExc_ValueError, nullptr);
  module.attr("Error") = nb::handle(type);
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* errorType) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Error& error) {
          PyErr_SetString(static_cast<PyObject*>(errorType), printable(error.what()).c_str());
        }
      },
      type);
}

void bindCalls(nb::module_& module) {
  nb::class_<Model>(module, "Model")
      .def(nb::init<std::optional<std::string>>(), nb::arg("tokenizer").none(), WithoutGil());
  nb::class_<Check>(module, "Check")
      .def_prop_ro("passed", &Check::hasPassed)
      .def_prop_ro("is_whole", &Check::isWhole)
      .def_prop_ro("notes", [](const Check& check) { return printableAll(check.notes()); })
      .def("rules", &Check::rules)
      .def("verdict", &Check::verdict)
      .def("json", &Check::json, WithoutGil())
      .def("text", &Check::text, WithoutGil())
      .def("text_of_rules", &Check::textOfRules, WithoutGil())
      .def("html", &Check::html, WithoutGil());
  nb::class_<Call>(module, "Call")
      .def("__init__",
           [](Call* call, std::string_view command, const Model& model, const Keywords& keywords,
              const std::vector<nb::bytes>& operands) {
             new (call) Call(command, model, keywords, stringsOfBytes(operands));
           })
      .def("set_batch", &Call::setBatch, nb::arg("batch").none(), nb::arg("adapt"))
      .def("set_splits", &Call::setSplits)
      .def("check", &Call::check, WithoutGil())
      .def("run", &Call::run, WithoutGil())
      .def_prop_ro("printed", [](const Call& call) { return call.host().printed; })
      .def_prop_ro("page", [](const Call& call) { return call.host().page; })
      .def_prop_ro("notes", [](const Call& call) { return printableAll(call.host().notes); })
      .def("tensors", tensorsOfCall);
}

}  // namespace
}  // namespace batchscope::python

// NOLINTNEXTLINE: the names and the casts within this macro are those of Python's own interface.
NB_MODULE(_core, module) {
  using namespace batchscope::python;
  // A daemon thread may still hold an object when Python exits, and that is no news for a user.
  nb::set_leak_warnings(false);
  readFilesWithPyarrow();
  bindErrors(module);
  bindValues(module);
  bindCalls(module);
  module.def("main", runMain);
  module.def("version", batchscope::versionText);
}
