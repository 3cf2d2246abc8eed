// Names for the members of an algorithm's Input and Output, so that commands can read and write them.
#pragma once

#include <any>
#include <concepts>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include <gpuduel/array.hpp>
#include <gpuduel/error.hpp>
#include <gpuduel/files.hpp>
#include <gpuduel/sparse_matrix.hpp>
#include <gpuduel/verdict.hpp>

namespace gpuduel {

struct InputTraits {
  Form form = Form::list;
  /// For a table, how many columns it must have, and for Form::channels how many channels; 0 means any.
  Index columns = 0;
  /// Refuses NaN and infinities, naming the row.
  bool finite = false;
  /// If not empty, the input is optional and is given as `--NAME FILE`, with this help text.
  std::string option_help;
};

struct InputField : InputTraits {
  std::string name;
  /// Unset for an AnyArray member, which takes f32, i32 and u32.
  std::optional<ElementType> type;
  std::function<AnyArray(const std::any& input)> get;
  std::function<void(std::any& input, const AnyArray& array)> set;
  /// Only for a SparseMatrix, whose `get` gives the indices and whose `set` throws InputError.
  std::function<SparseMatrix(const std::any& input)> get_matrix;
  std::function<void(std::any& input, const SparseMatrix& matrix)> set_matrix;
};

template <class Input, std::derived_from<AnyArray> Member>
InputField input(std::string name, Member Input::* member, InputTraits traits = {}) {
  std::optional<ElementType> type;
  if constexpr (!std::is_same_v<Member, AnyArray>) type = element_type_of<typename Member::value_type>;
  return {
      std::move(traits), std::move(name), type,
      [member](const std::any& from) -> AnyArray { return std::any_cast<const Input&>(from).*member; },
      [member](std::any& to, const AnyArray& array) { std::any_cast<Input&>(to).*member = Member(array); }};
}

/// `as_used` names the member that gives the matrix which jobs work on, if the options can change it.
template <class Input>
InputField input(const std::string& name, SparseMatrix Input::* member,
                 std::type_identity_t<SparseMatrix (Input::*)() const> as_used = nullptr) {
  const auto get = [member, as_used](const std::any& from) {
    const auto& typed = std::any_cast<const Input&>(from);
    return as_used ? (typed.*as_used)() : typed.*member;
  };
  return {
      {},
      name,
      ElementType::f32,
      [get](const std::any& from) -> AnyArray { return get(from).indices(); },
      [name](std::any&, const AnyArray&) { throw InputError(name + " is a sparse matrix, not an array"); },
      get,
      [member](std::any& to, const SparseMatrix& matrix) { std::any_cast<Input&>(to).*member = matrix; }};
}

struct OutputTraits {
  Origin origin = Origin::computed;
  /// The first row is the lowest y, so a picture shows it at the bottom.
  bool y_upwards = false;
  /// Tells how a variant worked, such as its number of passes. Variants may differ in it.
  bool diagnostic = false;
};

struct OutputField : OutputTraits {
  std::string name;
  /// A number comes back with shape {}, and an unset std::optional member as nothing.
  std::function<std::optional<AnyArray>(const std::any& output)> get;
  /// Takes an array of the type and the rank that `get` gives.
  std::function<void(std::any& output, const AnyArray& array)> set;
};

/// What `run` offers beside the outputs, and works out on the host only when asked. No variant computes it.
struct DerivedField {
  std::string name;
  std::function<AnyArray(const std::any& input, const std::any& output)> get;
};

namespace detail {

inline std::optional<AnyArray> to_array(const AnyArray& array) { return array; }
inline std::optional<AnyArray> to_array(const Scalar& number) { return AnyArray::from_scalar(number); }

template <class T>
std::optional<AnyArray> to_array(const std::optional<T>& member) {
  return member ? to_array(*member) : std::nullopt;
}

template <class Member>
void from_array(const AnyArray& array, Member& member) {
  if constexpr (std::derived_from<Member, AnyArray>) {
    member = Member(array);
  } else if constexpr (std::is_same_v<Member, Scalar>) {
    member = array.at(0);
  } else {
    member = std::visit([](auto number) { return static_cast<Member>(number); }, array.at(0));
  }
}

template <class T>
void from_array(const AnyArray& array, std::optional<T>& member) {
  from_array(array, member.emplace());
}

}  // namespace detail

template <class Output, class Member>
OutputField output(std::string name, Member Output::* member, OutputTraits traits = {}) {
  return {
      traits, std::move(name),
      [member](const std::any& from) { return detail::to_array(std::any_cast<const Output&>(from).*member); },
      [member](std::any& to, const AnyArray& array) {
        detail::from_array(array, std::any_cast<Output&>(to).*member);
      }};
}

}  // namespace gpuduel
