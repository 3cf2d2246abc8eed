#include "lab/exchange.hpp"

#include <cstring>
#include <fstream>
#include <sstream>
#include <type_traits>

#include <gpuduel/error.hpp>

#include "compare/timing.hpp"

namespace gpuduel::lab {
namespace {

// Each calls `visit` with a message's members, so that one list serves both directions.
template <class Message, class Kind>
concept Is = std::is_same_v<std::remove_const_t<Message>, Kind>;

void members(Is<Table> auto& table, auto visit) { visit(table.rows, table.columns, table.values); }
void members(Is<Greeting> auto& greeting, auto visit) { visit(greeting.device, greeting.is_gpu); }
void members(Is<Question> auto& question, auto visit) {
  visit(question.task, question.options, question.inputs, question.shaders, question.is_timed);
}
void members(Is<Answer> auto& answer, auto visit) {
  visit(answer.outputs, answer.problem, answer.is_in_source, answer.is_labs_fault, answer.dispatches,
        answer.milliseconds);
}

template <class T>
concept Mapping = requires { typename T::mapped_type; };
template <class T>
concept Sequence = requires(T& items) { items.data(); };

template <class T>
void put(std::string& bytes, const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (Sequence<T>) {
    put(bytes, value.size());
    bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
  } else if constexpr (Mapping<T>) {
    put(bytes, value.size());
    for (const auto& [key, item] : value) {
      put(bytes, key);
      put(bytes, item);
    }
  } else {
    members(value, [&](const auto&... member) { (put(bytes, member), ...); });
  }
}

/// Returns false when the bytes run out.
template <class T>
bool take(std::string_view& bytes, T& value) {
  const auto take_bytes = [&](void* to, std::size_t count) {
    if (count > bytes.size()) return false;
    bytes.remove_prefix(bytes.copy(static_cast<char*>(to), count));
    return true;
  };
  if constexpr (std::is_arithmetic_v<T>) {
    return take_bytes(&value, sizeof value);
  } else if constexpr (Sequence<T>) {
    std::size_t count = 0;
    if (!take(bytes, count) || count > bytes.size() / sizeof value[0]) return false;
    value.resize(count);
    return take_bytes(value.data(), count * sizeof value[0]);
  } else if constexpr (Mapping<T>) {
    std::size_t count = 0;
    bool is_whole = take(bytes, count);
    for (std::string key; is_whole && count > 0; --count)
      is_whole = take(bytes, key) && take(bytes, value[key]);
    return is_whole;
  } else {
    bool is_whole = false;
    members(value, [&](auto&... member) { is_whole = (take(bytes, member) && ...); });
    return is_whole;
  }
}

template <class Message>
constexpr const char* kind = "greeting";
template <>
constexpr const char* kind<Question> = "question";
template <>
constexpr const char* kind<Answer> = "answer";

template <class Message>
std::string path_of(const std::string& folder, int number) {
  return folder + "/" + kind<Message> + "-" + std::to_string(number);
}

}  // namespace

template <class Message>
void send(const std::string& folder, int number, const Message& message) {
  std::string bytes;
  put(bytes, message);
  const std::string path = path_of<Message>(folder, number);
  std::ofstream file(path, std::ios::binary);
  if (!(file << bytes << std::flush)) throw DeviceError("cannot write " + path + "; is the disk full?");
}

template <class Message>
std::optional<Message> receive(const std::string& folder, int number) {
  std::ostringstream content;
  content << std::ifstream(path_of<Message>(folder, number), std::ios::binary).rdbuf();
  std::string_view bytes = content.view();
  Message message;
  if (!take(bytes, message)) return {};
  return message;
}

template void send(const std::string&, int, const Greeting&);
template void send(const std::string&, int, const Question&);
template void send(const std::string&, int, const Answer&);
template std::optional<Greeting> receive(const std::string&, int);
template std::optional<Question> receive(const std::string&, int);
template std::optional<Answer> receive(const std::string&, int);

double median_milliseconds(const std::function<void()>& work) {
  constexpr double warm_up_ms = 20;
  constexpr double sampling_ms = 30;
  const Stopwatch warming;
  do {
    work();
  } while (warming.milliseconds() < warm_up_ms);

  std::vector<double> samples;
  for (const Stopwatch sampling; samples.size() < 3 || sampling.milliseconds() < sampling_ms;) {
    const Stopwatch one;
    work();
    samples.push_back(one.milliseconds());
  }
  return summarise_samples(std::move(samples)).median;
}

}  // namespace gpuduel::lab
