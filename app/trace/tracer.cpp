#include "trace/tracer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

#include <fmt/format.h>

#include "formats/images/picture_size.hpp"
#include "formats/text/ascii.hpp"

namespace gpuduel::app {
namespace {

constexpr Index most_recorded_values = Index{1} << 25;

class Recorder {
 public:
  Recorder(const Workspace& workspace, PassRange range, const PassListener& listener)
      : workspace_(workspace), range_(range), listener_(listener) {}

  Index pass_count() const { return pass_count_; }
  Index last_recorded() const { return last_recorded_; }

  void see_upload() {
    TracedPass upload{.program = "upload"};
    for (const auto& array : workspace_.arrays()) {
      if (array->info().role == Role::input) upload.arrays.push_back(read(*array));
    }
    listener_(upload);
    if (range_.first == 1) read_all_writable();
  }

  void see(const Dispatch& dispatch) {
    ++pass_count_;
    if (pass_count_ == range_.first - 1) read_all_writable();
    if (pass_count_ < range_.first || pass_count_ > range_.last || recorded_values_ > most_recorded_values)
      return;

    TracedPass pass{.number = pass_count_, .program = std::string(dispatch.program), .size = dispatch.extent};
    for (const DeviceArray* array : dispatch.written) pass.arrays.push_back(read(*array));
    if (dispatch.written.empty()) {  // A library does not say what it writes.
      pass.arrays = read_all_writable();
      std::erase_if(pass.arrays, [](const Snapshot& array) { return !array.has_changed(); });
    }
    for (const Snapshot& array : pass.arrays) recorded_values_ += array.values.size();
    last_recorded_ = pass_count_;
    listener_(pass);
  }

 private:
  Snapshot read(const DeviceArray& array) {
    const AnyArray values = array.download();
    return {.name = array.info().name, .values = values, .before = std::exchange(last_read_[&array], values)};
  }

  std::vector<Snapshot> read_all_writable() {
    std::vector<Snapshot> snapshots;
    for (const auto& array : workspace_.arrays()) {
      if (array->info().role != Role::input) snapshots.push_back(read(*array));
    }
    return snapshots;
  }

  const Workspace& workspace_;
  PassRange range_;
  const PassListener& listener_;
  std::map<const DeviceArray*, std::optional<AnyArray>> last_read_;
  Index pass_count_ = 0;
  Index last_recorded_ = 0;
  Index recorded_values_ = 0;
};

}  // namespace

bool Snapshot::is_new(Index index) const {
  const Index size = size_of(values.type());
  return !before || std::memcmp(&values.bytes()[index * size], &before->bytes()[index * size], size) != 0;
}

Index Snapshot::channels() const { return formats::has_channels(values) ? values.columns() : 1; }

Index Snapshot::width(Index list_width) const {
  if (formats::has_channels(values)) return values.shape()[1];
  return values.rank() > 1 ? values.columns() : list_width;
}

bool Snapshot::has_changed() const { return !before || !std::ranges::equal(values.bytes(), before->bytes()); }

bool is_unwritten(const Scalar& value) {
  const auto is_poison = []<class T>(T number) {
    const auto words = std::bit_cast<std::array<std::uint32_t, sizeof(T) / 4>>(number);
    return words.front() == poison_word && words.back() == poison_word;
  };
  return std::visit(is_poison, value);
}

void from_text(std::string_view text, PassRange& range) {
  const std::size_t dots = text.find("..");
  const auto first = formats::parse_count(text.substr(0, dots));
  const auto last =
      dots == std::string_view::npos ? std::nullopt : formats::parse_count(text.substr(dots + 2));
  if (!first || !last || *first < 1 || *last < *first) {
    throw InputError(fmt::format("'{}' is not a range of passes, such as 1..20", text));
  }
  range = {.first = *first, .last = *last};
}

TraceEnd trace(Run run, const std::any& input, PassRange range, const PassListener& listener) {
  const Device::Scope scope(run.device());
  Recorder recorder(run.workspace(), range, listener);
  run.upload(input);
  recorder.see_upload();
  run.observe([&](const Dispatch& dispatch) { recorder.see(dispatch); });
  run.compute();
  run.observe({});
  return {.output = run.download(),
          .pass_count = recorder.pass_count(),
          .last_recorded = recorder.last_recorded()};
}

}  // namespace gpuduel::app
