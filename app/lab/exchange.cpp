#include "lab/exchange.hpp"

#include "user_code/messages.hpp"

namespace gpuduel::lab {

void to_json(nlohmann::json& json, const Table& table) {
  json = {{"rows", table.rows}, {"columns", table.columns}, {"values", user_code::to_binary(table.values)}};
}

void from_json(const nlohmann::json& json, Table& table) {
  table = {.rows = json.at("rows"),
           .columns = json.at("columns"),
           .values = user_code::from_binary<double>(json.at("values"))};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpenedDevice, name, is_gpu)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, task, options, inputs, shaders, is_timed, is_checked, is_counted,
                                   uses_thrust, size, pattern, seed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, inputs, outputs, problem, is_in_source, is_labs_fault, dispatches,
                                   milliseconds, findings)

namespace {

template <class Message>
constexpr const char* kind = "device";
template <>
constexpr const char* kind<Request> = "request";
template <>
constexpr const char* kind<Reply> = "reply";

template <class Message>
std::string path_of(const std::string& folder, int number) {
  return folder + "/" + kind<Message> + "-" + std::to_string(number);
}

}  // namespace

template <class Message>
void send(const std::string& folder, int number, const Message& message) {
  user_code::write_message(path_of<Message>(folder, number), message);
}

template <class Message>
std::optional<Message> receive(const std::string& folder, int number) {
  return user_code::read_message<Message>(path_of<Message>(folder, number));
}

template void send(const std::string&, int, const OpenedDevice&);
template void send(const std::string&, int, const Request&);
template void send(const std::string&, int, const Reply&);
template std::optional<OpenedDevice> receive(const std::string&, int);
template std::optional<Request> receive(const std::string&, int);
template std::optional<Reply> receive(const std::string&, int);

}  // namespace gpuduel::lab
