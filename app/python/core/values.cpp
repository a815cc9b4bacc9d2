#include "app/python/core/values.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <unordered_map>

#include "engine/core/error.h"
#include "engine/formats/read_dump.h"

namespace batchscope::python {
namespace {

using formats::Value;
using HostMemory = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

struct ArrayDescription {
  std::string dtype;
  Shape shape;
  /// It is an array in host memory and C order, or a function that returns one when it is needed.
  nb::object source;
};

struct RecordDescription {
  std::string className;
  nb::list arguments;
  nb::dict items;
};

Tensor borrowedTensor(DType dtype, const Shape& shape, nb::handle array) {
  const auto memory = std::make_shared<const HostMemory>(nb::cast<HostMemory>(array, false));
  if (static_cast<int64_t>(memory->nbytes()) != checkedByteCount(dtype, shape)) {
    fail("holds an array whose size has changed while it was checked.");
  }
  return Tensor::borrowing(dtype, shape, memory->data(), memory);
}

std::string textOfString(nb::handle string) {
  const auto encoded =
      nb::steal<nb::bytes>(PyUnicode_AsEncodedString(string.ptr(), "utf-8", "backslashreplace"));
  if (!encoded.is_valid()) {
    throw nb::python_error();
  }
  return {encoded.c_str(), encoded.size()};
}

class TreeBuilder {
 public:
  TreeBuilder(formats::Tree& tree, const nb::callable& adapt) : tree_(tree), adapt_(adapt) {}

  Value valueOf(nb::handle object, int depth) {
    PyObject* raw = object.ptr();
    if (PyLong_CheckExact(raw)) {
      return numberOfInteger(raw);
    }
    if (PyFloat_CheckExact(raw)) {
      return PyFloat_AsDouble(raw);
    }
    if (object.is_none() || PyBool_Check(raw)) {
      return object.is_none() ? Value() : Value(raw == Py_True);
    }
    if (PyUnicode_CheckExact(raw)) {
      return tree_.add(textOfString(object));
    }
    if (depth > formats::maxNesting) {
      formats::failTooDeep();
    }
    // An object that is met again, even within itself, is one node.
    if (const auto known = seen_.find(raw); known != seen_.end()) {
      return known->second.second;
    }
    const nb::object adapted = isContainer(object) ? nb::borrow(object) : adapt_(object);
    if (!isContainer(adapted) && !isDescription(adapted)) {
      return valueOf(adapted, depth + 1);
    }
    const Value value = tree_.add(formats::List());
    seen_.emplace(raw, std::pair(nb::borrow(object), value));
    fill(*std::get<formats::Node*>(value), adapted, depth + 1);
    return value;
  }

 private:
  static Value numberOfInteger(PyObject* integer) {
    int overflow = 0;
    const int64_t number = PyLong_AsLongLongAndOverflow(integer, &overflow);
    if (overflow == 0) {
      return number;
    }
    const double real = PyLong_AsDouble(integer);
    const bool isTooLarge = PyErr_Occurred() != nullptr;
    PyErr_Clear();
    return isTooLarge ? overflow * HUGE_VAL : real;
  }

  static bool isContainer(nb::handle object) {
    return PyList_CheckExact(object.ptr()) || PyTuple_CheckExact(object.ptr()) ||
           PyDict_CheckExact(object.ptr());
  }

  static bool isDescription(nb::handle object) {
    return nb::isinstance<ArrayDescription>(object) || nb::isinstance<RecordDescription>(object) ||
           nb::isinstance<Skipped>(object);
  }

  void fill(formats::Node& node, nb::handle adapted, int depth) {
    if (PyDict_CheckExact(adapted.ptr())) {
      node.content = dictOf(nb::borrow<nb::dict>(adapted), depth);
    } else if (isContainer(adapted)) {
      node.content = listOf(adapted, depth);
      node.isTuple = PyTuple_CheckExact(adapted.ptr());
    } else if (nb::isinstance<ArrayDescription>(adapted)) {
      fillWithArray(node, nb::cast<const ArrayDescription&>(adapted));
    } else if (nb::isinstance<RecordDescription>(adapted)) {
      const auto& record = nb::cast<const RecordDescription&>(adapted);
      node.content = formats::Record{record.className, listOf(record.arguments, depth),
                                     dictOf(record.items, depth)};
    } else {
      node.content = nb::cast<Skipped>(adapted);
    }
  }

  static void fillWithArray(formats::Node& node, const ArrayDescription& array) {
    const std::optional<DType> dtype = dtypeNamed(array.dtype);
    if (!dtype) {
      node.content = Skipped{fmt::format("its dtype {} is not read", array.dtype)};
    } else if (checkedByteCount(*dtype, array.shape) == 0) {
      node.content = Tensor(*dtype, array.shape, Bytes());
    } else if (PyCallable_Check(array.source.ptr()) == 0) {
      node.content = borrowedTensor(*dtype, array.shape, array.source);
    } else {
      node.content = Tensor(
          *dtype, array.shape,
          [dtype = *dtype, shape = array.shape, fetch = share(array.source)](Progress& progress) {
            const nb::gil_scoped_acquire gil;
            return borrowedTensor(dtype, shape, (*fetch)()).bytes(progress);
          });
    }
  }

  formats::List listOf(nb::handle items, int depth) {
    formats::List list;
    list.reserve(nb::len(items));
    for (const nb::handle item : items) {
      list.push_back(valueOf(item, depth));
    }
    return list;
  }

  formats::Dict dictOf(const nb::dict& items, int depth) {
    formats::Dict dict;
    // Adapting runs Python's code, so another thread may change the dict meanwhile.
    for (const nb::handle pair : items.items()) {
      const Value key = valueOf(pair[0], depth);
      dict.emplace_back(key, valueOf(pair[1], depth));
    }
    return dict;
  }

  formats::Tree& tree_;
  const nb::callable& adapt_;
  /// The objects are kept alive, so that no other one gets the same address.
  std::unordered_map<const PyObject*, std::pair<nb::object, Value>> seen_;
};

}  // namespace

void bindValues(nb::module_& module) {
  nb::class_<ArrayDescription>(module, "Array").def(nb::init<std::string, Shape, nb::object>());
  nb::class_<RecordDescription>(module, "Record").def(nb::init<std::string, nb::list, nb::dict>());
  nb::class_<Skipped>(module, "Skipped").def(nb::init<std::string>());
}

Dump dumpOfObject(const std::string& name, nb::handle object, const nb::callable& adapt,
                  const Settings& settings) {
  Progress progress;
  return formats::readDumpFromValues(
      name, "python",
      [&](formats::Tree& tree) { return TreeBuilder(tree, adapt).valueOf(object, 0); }, settings,
      progress);
}

}  // namespace batchscope::python
