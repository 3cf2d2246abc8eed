// gpuduel._native: arrays to and from Python, and calls that Ctrl-C can leave.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <future>
#include <thread>

#include <gpuduel/contract.hpp>
#include <gpuduel/results.hpp>

#include "calls.hpp"
#include "user_code/compiler.hpp"

namespace nb = nanobind;

namespace gpuduel::python {
namespace {

nb::dlpack::dtype dtype_of(ElementType type) {
  return with_element_type(type, []<class T>(T) { return nb::dtype<T>(); });
}

/// Shares the values, and keeps their owner alive.
AnyArray array_of(nb::handle object) {
  using Shared = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
  const auto owner = std::make_shared<Shared>(nb::cast<Shared>(object, false));
  using enum ElementType;
  for (const ElementType type : {f32, f64, i32, u32, i64, u64}) {
    if (owner->dtype() == dtype_of(type))
      return {type, Shape(owner->shape_ptr(), owner->shape_ptr() + owner->ndim()), {owner, owner->data()}};
  }
  throw InputError("an array must hold floats or integers of 32 or 64 bits");
}

/// A tuple is a sparse matrix's columns, starts, indices and values.
std::map<std::string, Value> values_of(const nb::dict& objects) {
  std::map<std::string, Value> values;
  for (const auto& [name, object] : objects) {
    Value& value = values[nb::cast<std::string>(name)];
    if (nb::isinstance<nb::tuple>(object)) {
      value = SparseParts{nb::cast<Index>(object[0]), array_of(object[1]), array_of(object[2]),
                          array_of(object[3])};
    } else {
      value = array_of(object);
    }
  }
  return values;
}

/// The array may be written to, since the library is done with it.
nb::object to_python(const AnyArray& array) {
  const nb::capsule owner(new AnyArray(array),
                          [](void* kept) noexcept { delete static_cast<AnyArray*>(kept); });
  const std::vector<std::size_t> shape(array.shape().begin(), array.shape().end());
  return nb::ndarray<nb::numpy>(const_cast<std::byte*>(array.bytes().data()), shape.size(), shape.data(),
                                owner, nullptr, dtype_of(array.type()))
      .cast();
}

nb::object to_python(const SparseParts& parts) {
  return nb::make_tuple(parts.columns, to_python(parts.starts), to_python(parts.indices),
                        to_python(parts.values));
}

nb::object to_python(const NamedValues& values) {
  nb::dict objects;
  for (const auto& [name, value] : values)
    objects[name.c_str()] = std::visit([](const auto& each) { return to_python(each); }, value);
  return objects;
}

nb::object to_python(const Verdict& verdict) {
  nb::object mismatch = nb::none();
  if (const std::optional<Mismatch>& first = verdict.mismatch) {
    mismatch = nb::make_tuple(first->output, nb::tuple(nb::cast(first->position)), first->expected,
                              first->got, first->wrong_count, first->total_count);
  }
  return nb::make_tuple(verdict.ok(), name_of(verdict.rule), verdict.describe(), mismatch);
}

nb::object to_python(const std::string& text) { return nb::cast(text); }

/// Python handles signals only on its main thread, so the work gets a thread of its own. After Ctrl-C it is
/// told to stop; a CPU reference cannot be, and is left to finish alone.
template <class Result>
Result interruptibly(Result (*work)(Call&), const std::shared_ptr<Call>& call) {
  std::packaged_task<Result(Call&)> task(work);
  std::future<Result> result = task.get_future();
  std::thread([task = std::move(task), call]() mutable { task(*call); }).detach();
  const auto ends_within = [&](int milliseconds) {
    const nb::gil_scoped_release released;
    return result.wait_for(std::chrono::milliseconds(milliseconds)) == std::future_status::ready;
  };
  while (!ends_within(50)) {
    if (PyErr_CheckSignals() == 0) continue;
    call->is_cancelled = true;
    ends_within(1000);
    throw nb::python_error();
  }
  return result.get();
}

template <class Result>
void define_call(nb::module_& module, const char* name, Result (*work)(Call&)) {
  module.def(name, [work](std::vector<std::string> words, const nb::dict& inputs, const nb::dict& outputs) {
    const auto call = std::make_shared<Call>();
    call->words = std::move(words);
    call->inputs = values_of(inputs);
    call->outputs = values_of(outputs);
    const nb::object result = to_python(interruptibly(work, call));
    // Here, or the work's thread might be the last to hold them, and need the GIL as Python exits.
    call->inputs.clear();
    call->outputs.clear();
    return nb::make_tuple(result, call->notes, call->warnings);
  });
}

std::vector<std::string> input_names(const std::string& algorithm) {
  std::vector<std::string> names;
  for (const InputField& field : registry().algorithm(algorithm)->inputs) names.push_back(field.name);
  return names;
}

template <class CppError>
nb::handle define_error(nb::module_& module, const char* name, nb::handle base, const char* doc) {
  const nb::exception<CppError> type(module, name, base);
  type.attr("__module__") = "gpuduel";
  type.attr("__doc__") = doc;
  return type.ptr();
}

void define_module(nb::module_& module) {
  const nb::handle input_error =
      define_error<InputError>(module, "InputError", PyExc_ValueError, "A bad option, array or file.");
  define_error<Unsupported>(module, "Unsupported", input_error,
                            "A valid input that this variant or device cannot take.");
  define_error<DeviceError>(module, "DeviceError", PyExc_RuntimeError, "A device is missing or failed.");

  module.attr("version") = std::string(version());
  module.def("input_names", input_names);
  module.def("summarise", summarise, nb::call_guard<nb::gil_scoped_release>());
  module.def("find_nvcc", user_code::find_nvcc);
  define_call(module, "make_input", make_input);
  define_call(module, "run", run);
  define_call(module, "check", check);
  define_call(module, "compare", compare);
}

}  // namespace
}  // namespace gpuduel::python

NB_MODULE(_native, module) { gpuduel::python::define_module(module); }
